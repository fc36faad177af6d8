---
- name: Create the scenario's hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the hosts and add them to the inventory
      ansible.builtin.command:
        argv: "{{ lab_up + molecule_yml.platforms | map('to_json') | list }}"
      changed_when: true
      vars:
        lab_up:
          - "{{ ansible_playbook_python }}"
          - -m
          - lab
          - up
          - --inventory={{ molecule_ephemeral_directory }}/inventory/lab.yml
          - "{{ molecule_scenario_directory }}"
