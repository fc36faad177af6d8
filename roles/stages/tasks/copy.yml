---
- name: "Build: copy the board's system to the machine that builds for it"
  edgebuild.fleet._copy:
    job: "{{ __stages_job }}"
    plan: "{{ __stages_fleet }}"
    group: "{{ __stages_order.group }}"
  become: false
