---
- name: Replace or restore the library
  edgebuild.fleet._tfjs_library:
    path: "{{ tfjs_node_path }}"
    state: "{{ tfjs_node_state }}"
    prefix: "{{ tfjs_node_prefix or omit }}"
    node: "{{ tfjs_node_executable or omit }}"
  become: "{{ tfjs_node_user | length > 0 }}"
  become_user: "{{ tfjs_node_user or omit }}"
  register: __tfjs_node_library

- name: Say what the install has
  ansible.builtin.debug:
    msg: "{{ __tfjs_node_library.summary }}"
