---
- name: "Install: give the library to tfjs-node"
  ansible.builtin.include_role:
    name: edgebuild.fleet.tfjs_node
  vars:
    build_user: "{{ '' if __stages_needs.user.is_login else __stages_needs.user.name }}"
    tfjs_node_prefix: "{{ __stages_library | default(__stages_tested.installed.prefix) }}"
  when: "'tensorflow' in __stages_tested.installed.libraries | default([])"
