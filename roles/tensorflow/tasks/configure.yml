---
- name: configure | Take the CUDA toolkit
  ansible.builtin.import_tasks: take_cuda.yml

# Skipped while its inputs are the same: up to TensorFlow 1.0, every configure wipes the build.
- name: configure | Start ./configure
  edgebuild.fleet.governed_command:
    state: started
  args: &job
    label: ./configure
    argv: [bash, ./configure]
    chdir: "{{ __tensorflow_job.source_dir }}"
    environment: "{{ __tensorflow_job.configure }}"
    creates: ["{{ __tensorflow_job.configure_creates }}"]
    inputs: ["{{ __tensorflow_job.source_id }}", "{{ __tensorflow_job.bazel }}"]
    state_dir: "{{ __tensorflow_job.state_dirs.configure }}"
    lease: "{{ __tensorflow_lease }}"
  changed_when: false
  register: __tensorflow_started

- name: configure | Wait for ./configure
  edgebuild.fleet.governed_command:
    run_id: "{{ __tensorflow_started.run_id }}"
  args: *job
