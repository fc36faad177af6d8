---
- name: See whether the power mode must change
  edgebuild.fleet._power_mode:
    state: "{{ power_state }}"
    jobs: "{{ power_jobs_dir or omit }}"
  check_mode: true
  become: false
  register: __power_mode

- name: Set the power mode and the clocks
  edgebuild.fleet._power_mode:
    state: "{{ power_state }}"
    jobs: "{{ power_jobs_dir or omit }}"
  become: true
  become_user: root
  when: __power_mode.needs_root and not ansible_check_mode
