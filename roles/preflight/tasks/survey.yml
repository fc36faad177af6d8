---
- name: "Survey: read the host"
  edgebuild.fleet._survey:
    role: "{{ '' if __fleet_run is defined else 'preflight' }}"
  become: false
  register: __preflight_survey

- name: "Survey: publish the host's Python, who builds, and where"
  ansible.builtin.set_fact:
    ansible_python_interpreter: "{{ __preflight_survey.survey.python }}"
    ansible_become_method: "{{ 'su' if __preflight_survey.survey.needs_su else omit }}"
    preflight_host: "{{ __preflight_survey.host }}"
