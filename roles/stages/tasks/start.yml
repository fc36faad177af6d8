---
- name: "Build: start the job"
  edgebuild.fleet._start:
    job: "{{ __stages_job }}"
    share: "{{ __stages_order.share | default(none) }}"
    plan: "{{ __stages_fleet }}"
    files: "{{ __stages_delivered.files }}"
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
  register: __stages_started
  # For a role that is used alone, the job's end tells.
  changed_when: __stages_started is changed and (ansible_check_mode or __stages_order | length > 0)
