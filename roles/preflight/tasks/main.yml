---
- name: Read the host
  ansible.builtin.import_tasks: survey.yml

- name: "Plan: work out what its builds need"
  edgebuild.fleet._plan_host:
    survey: "{{ __preflight_survey.survey }}"
  become: true
  become_user: root
  register: __preflight_host
  # The result holds the user's flags and URLs, which -v would print.
  no_log: true

- name: "Plan: publish it"
  ansible.builtin.set_fact:
    preflight_plan:
      lines: "{{ __preflight_host.plan.lines }}"
      problems: "{{ __preflight_host.plan.problems }}"

- name: "Plan: show it, and stop a host that has problems"
  edgebuild.fleet._verdict:
    lines: "{{ preflight_plan.lines }}"
    problem: "{{ __preflight_host.refusal }}"
