---
- name: collect | Get a wheel of all that the result requires
  when: __tensorflow_job.wheels | length > 0
  block:
    - name: collect | Find the result's own wheels
      edgebuild.fleet._artifact_collect:
        root: "{{ __tensorflow_job.source_dir }}"
        artifacts: "{{ __tensorflow_job.wheels }}"
        packaging: &packaging "{{ __tensorflow_job.state_dirs.package if __tensorflow_job.package_command else omit }}"
      register: __tensorflow_own

    - name: collect | Download or compile the others
      ansible.builtin.include_tasks: wheels.yml
      vars:
        __tensorflow_wheelhouse: wheelhouse
        __tensorflow_wanted: "{{ __tensorflow_own.wheels }}"
        __tensorflow_wheel_inputs: ["{{ __tensorflow_job.digest }}", "{{ tensorflow_build.last_change }}"]

- name: collect | Put the result into the store
  edgebuild.fleet._artifact_collect:
    root: "{{ __tensorflow_job.source_dir }}"
    artifacts: "{{ __tensorflow_job.artifacts }}"
    test_data: "{{ __tensorflow_job.test_data }}"
    packaging: *packaging
    wheelhouse: "{{ __tensorflow_job.work_dir }}/wheelhouse"
    entry: "{{ __tensorflow_orders.entry }}"
    build: "{{ __tensorflow_orders.build }}"
    seconds: "{{ tensorflow_build.progress.elapsed_s | default(0) }}"
