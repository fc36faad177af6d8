---
- name: "Build: set the fastest power mode, until the job ends"
  edgebuild.fleet._root_if_needed:
    module: _power_mode
    options: {state: fastest, grace_seconds: 300}
  become: true
  become_user: root
