---
- name: Publish how the job went, and what is installed
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix]
    tensorflow_build: "{{ __stages_started if ansible_check_mode else __stages_ended }}"
    artifacts_installed: "{{ artifacts_installed | default({}) | combine(ansible_facts.artifacts_installed | default({})) }}"
