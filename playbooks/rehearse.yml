---
- name: Choose the hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: rehearse

- name: Try on each group's builder what is cheap and could fail late
  hosts: "{{ hostvars.localhost.ansible_facts.edgebuild_hosts | default('all') }}"
  gather_facts: false
  vars: *run
  roles:
    - role: edgebuild.fleet.stages
      tags: [always]
