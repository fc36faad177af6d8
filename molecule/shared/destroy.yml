---
- name: Destroy the scenario's hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: End the hosts and delete their files
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, lab, down, "{{ molecule_scenario_directory }}"]
      changed_when: true
