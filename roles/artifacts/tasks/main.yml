---
- name: Copy the result into a prefix of its own, test it and make it current
  ansible.builtin.import_role:
    name: edgebuild.fleet.stages
    tasks_from: install
  vars:
    __stages_install: "{{ __artifacts_install }}"
    __stages_needs: "{{ __artifacts_needs }}"
    __stages_order: {goal: {entry: "{{ artifacts_stored }}"}}

- name: Publish what is installed
  ansible.builtin.set_fact:
    artifacts_installed: "{{ artifacts_installed | default({}) | combine(ansible_facts.artifacts_installed | default({})) }}"
