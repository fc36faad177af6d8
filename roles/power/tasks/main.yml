---
- name: Set the power mode and the clocks
  edgebuild.fleet._root_if_needed:
    module: _power_mode
    options:
      state: "{{ power_state }}"
      jobs: "{{ power_jobs_dir or omit }}"
  become: true
  become_user: root
