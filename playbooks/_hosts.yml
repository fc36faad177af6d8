---
# With localhost, so that a run without an inventory has a host on which to fail.
- name: Choose the hosts
  hosts: all:localhost
  gather_facts: false
  tasks:
    - name: "Survey: find the hosts that have a part in this run"
      edgebuild.fleet._choose_hosts:
        playbook: "{{ __fleet_run }}"
      delegate_to: localhost
      delegate_facts: true
      run_once: true # noqa: run-once[task]
      tags: [always]
