---
- name: "Prepare: provide swap"
  edgebuild.fleet._root_if_needed:
    module: swap_area
    options: "{{ __stages_needs.swap }}"
  become: true
  become_user: root
