---
- name: "Build: wait for the job"
  edgebuild.fleet._wait:
    job: "{{ __stages_job }}"
    is_running: "{{ __stages_started.running }}"
    python: "{{ __stages_survey.survey.python }}"
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
  register: __stages_ended
