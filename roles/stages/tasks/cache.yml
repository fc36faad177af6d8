---
- name: "Prepare: run the cache"
  ansible.builtin.include_role:
    name: edgebuild.fleet.build_cache
  vars:
    build_cache_password: "{{ lookup('ansible.builtin.file', __stages_fleet.store ~ '/cache-password') }}"
