---
- name: Choose the hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: rollback

- name: Undo each group's last rollout, and hold it there
  hosts: "{{ hostvars.localhost.ansible_facts.edgebuild_hosts | default('all') }}"
  gather_facts: false
  vars: *run
  roles:
    - role: edgebuild.fleet.stages
      tags: [always]
