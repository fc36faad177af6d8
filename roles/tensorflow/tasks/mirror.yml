---
- name: mirror | Download or compile the Python packages
  ansible.builtin.include_tasks: wheels.yml
  vars:
    __tensorflow_wheelhouse: mirror
    __tensorflow_wanted: "{{ ['wheel'] + __tensorflow_job.python_requirements }}"
    __tensorflow_wheel_inputs: []
  when: __tensorflow_job.virtualenv | length > 0 or __tensorflow_job.wheels | length > 0

- name: mirror | Claim a folder for the archives
  edgebuild.fleet._own_path:
    path: "{{ __tensorflow_job.work_dir }}/outgoing"
    state: claimed

- name: mirror | Start packing them with the system packages and with what Bazel fetched
  edgebuild.fleet.governed_command:
    state: started
  args: &job
    label: mirror
    argv: >-
      {{ ['bash', '-c', lookup('ansible.builtin.file', 'pack_mirror.sh'), 'pack_mirror.sh', __tensorflow_job.name,
          __tensorflow_job.key] + __tensorflow_orders.packages }}
    chdir: "{{ __tensorflow_job.work_dir }}"
    state_dir: "{{ __tensorflow_job.state_dirs.wheels }}-mirror"
  changed_when: false
  register: __tensorflow_started

- name: mirror | Wait for the archives
  edgebuild.fleet.governed_command:
    run_id: "{{ __tensorflow_started.run_id }}"
  args: *job

- name: mirror | Bring them to the controller
  edgebuild.fleet.store_file:
    src: "{{ __tensorflow_job.work_dir }}/outgoing/{{ item }}"
    dest: "{{ __tensorflow_orders.mirror }}/{{ item }}"
  loop: [packages.tar, build.tar.gz]

- name: mirror | Remove them from the host
  edgebuild.fleet._own_path:
    path: "{{ __tensorflow_job.work_dir }}/outgoing"
    state: absent
