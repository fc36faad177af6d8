---
- name: Build and install on every host
  ansible.builtin.import_playbook: edgebuild.fleet.build
