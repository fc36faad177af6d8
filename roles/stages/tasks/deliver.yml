---
- name: "Build: deliver the job's files"
  edgebuild.fleet._deliver:
    job: "{{ __stages_job }}"
    share: "{{ __stages_order.share | default(none) }}"
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
  register: __stages_delivered
