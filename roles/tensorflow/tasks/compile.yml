---
- name: compile | Configure
  ansible.builtin.include_tasks: configure.yml
  when: __tensorflow_job.configure is mapping

- name: compile | Fix what Bazel fetches
  ansible.builtin.import_tasks: fetch.yml

- name: compile | Take the fleet's memory profile, where the host has none
  ansible.builtin.copy:
    src: "{{ __tensorflow_orders.profile }}"
    dest: "{{ __tensorflow_job.state_dirs.build }}/"
    force: false
    mode: "0644"
  when: __tensorflow_orders.profile is defined and __tensorflow_orders.profile is file

- name: compile | Build this host's share
  ansible.builtin.include_tasks: share.yml
  when: __tensorflow_share | length > 0 and not ansible_check_mode

- name: compile | Build
  when: __tensorflow_goal in ['install', 'store']
  block:
    - name: compile | Build it all
      ansible.builtin.import_tasks: build.yml
  always:
    - name: compile | Read the build's history for the report
      edgebuild.fleet._job_status:
        state_dirs: "{{ __tensorflow_job.state_dirs.build }}"
        history: true
      when: __tensorflow_goal == 'store' and not ansible_check_mode

    - name: compile | Give the fleet what was learnt about memory
      edgebuild.fleet.store_file:
        src: "{{ __tensorflow_job.state_dirs.build }}/profile.json"
        dest: "{{ __tensorflow_orders.profile }}"
      when: __tensorflow_orders.profile is defined
