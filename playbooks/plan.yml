---
- name: Choose the hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: plan

- name: Show what a build would do, and what stands in its way
  hosts: "{{ hostvars.localhost.ansible_facts.edgebuild_hosts | default('all') }}"
  gather_facts: false
  vars: *run
  roles:
    - role: edgebuild.fleet.stages
      tags: [always]
