---
- name: "Install: copy the result, if it fits"
  edgebuild.fleet._artifact_receive:
    install: "{{ __stages_install }}"
    entry: "{{ __stages_order.entry | default('') }}"
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
  register: __stages_copy

- name: "Install: add the system packages that it runs with"
  edgebuild.fleet._packages:
    packages: "{{ __stages_needs.packages | combine({'names': __stages_names}) }}"
  become: true
  become_user: root
  vars:
    __stages_names: "{{ __stages_copy.packages | default([]) + __stages_install.packages }}"

- name: "Install: test it, and make it current"
  edgebuild.fleet._artifact_activate:
    install: "{{ __stages_install }}"
    copy: "{{ __stages_copy }}"
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
  register: __stages_tested
