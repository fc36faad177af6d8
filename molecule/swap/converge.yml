---
- name: Make up for missing RAM in a build folder that does not exist yet
  hosts: all
  gather_facts: false
  vars:
    build_dir: ~/my büild
  roles:
    - role: edgebuild.fleet.swap
      swap_memory_needed: 900 MB
