---
- name: Show what build.yml would do
  ansible.builtin.import_playbook: edgebuild.fleet.plan
