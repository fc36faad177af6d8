---
- name: "Build: wait for the job"
  edgebuild.fleet._wait:
    job: "{{ __stages_job }}"
    python: "{{ __stages_survey.survey.python }}"
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
  when: __stages_started.running
  register: __stages_ended
