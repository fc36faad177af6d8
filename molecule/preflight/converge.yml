---
- name: Check a host for somebody else's build
  hosts: all
  gather_facts: false
  roles:
    - role: edgebuild.fleet.preflight
      preflight_disk: 1 GB
      preflight_memory: 512
