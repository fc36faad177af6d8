---
- name: "Prepare: install the system packages"
  edgebuild.fleet._packages:
    packages: "{{ __stages_needs.packages }}"
  become: true
  become_user: root
