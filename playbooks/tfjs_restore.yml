---
- name: Require hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: tfjs_restore

- name: Give tfjs-node its original libtensorflow back
  hosts: all
  gather_facts: false
  vars: *run
  tasks:
    - name: Look for misspelt variables
      edgebuild.fleet._survey:
        only_variables: true

    - name: Leave out the hosts without tfjs-node
      ansible.builtin.meta: end_host
      when: not tfjs_node_path | default('')

    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    - name: Restore
      ansible.builtin.include_role:
        name: edgebuild.fleet.tfjs_node
      vars:
        tfjs_node_state: original
