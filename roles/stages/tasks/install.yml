---
- name: "Install: copy the result if it fits, test it, and make it current"
  edgebuild.fleet._install:
    install: "{{ __stages_install }}"
    needs: "{{ __stages_needs }}"
    entry: "{{ __stages_order.entry | default('') }}"
  become: true
  become_user: root
  register: __stages_tested
