---
- name: Choose the miniature tree
  hosts: all
  gather_facts: false
  tasks:
    - name: Set what an inventory would
      ansible.builtin.set_fact:
        build_recipe: "{{ playbook_dir }}/../../tests/miniature/miniature.yml"
        build_memory_limit: 1 GB
        tensorflow_source: "{{ lookup('ansible.builtin.pipe', ansible_playbook_python ~ ' -m support.miniature') | from_json }}"

- name: Run the real playbook
  ansible.builtin.import_playbook: edgebuild.fleet.build
