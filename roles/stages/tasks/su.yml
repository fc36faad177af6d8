---
- name: "Prepare: let root change user without sudo"
  ansible.builtin.set_fact:
    ansible_become_method: su # noqa: var-naming[no-role-prefix]
