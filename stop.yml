---
- name: Stop every host's builds
  ansible.builtin.import_playbook: edgebuild.fleet.stop
