---
- name: verdict | Publish the plan
  ansible.builtin.set_fact:
    preflight_plan: >-
      {{ __preflight_needs.plan
         | edgebuild.fleet.preflight(ansible_facts.board, __preflight_survey, __preflight_findings) }}

- name: verdict | Show the plan
  ansible.builtin.debug:
    msg: "{{ preflight_plan.lines }}"

- name: verdict | Require a host without problems
  ansible.builtin.assert:
    that: preflight_plan.problems | length == 0
    fail_msg: "{{ preflight_plan.problem_lines or 'No problems.' }}"
    success_msg: No problems.
