---
- name: Read the host
  ansible.builtin.import_tasks: survey.yml

- name: Plan its builds
  ansible.builtin.import_tasks: plan.yml

- name: Show the plan, and stop a host that has problems
  ansible.builtin.import_tasks: verdict.yml
