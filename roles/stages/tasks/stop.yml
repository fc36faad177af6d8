---
- name: "Collect: end a helper's share, now that the builder is done"
  edgebuild.fleet.governed_command:
    state_dir: "{{ __stages_job.state_dir }}"
    state: stopped
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
