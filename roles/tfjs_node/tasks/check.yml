---
- name: check | Refuse a libtensorflow that does not fit, before it is built
  edgebuild.fleet._tfjs_library:
    path: "{{ tfjs_node_path }}"
    state: fitting
    versions: "{{ tfjs_node_recipes | select('match', 'libtensorflow-[0-9]') | map('replace', 'libtensorflow-', '') | list }}"
  become: "{{ tfjs_node_user | length > 0 }}"
  become_user: "{{ tfjs_node_user or omit }}"
  when: tfjs_node_state == 'replaced'
