---
- name: Give the host wheels in place of an index
  hosts: all
  gather_facts: false
  tasks:
    - name: Download them on the controller
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - pip
          - download
          - --dest={{ molecule_ephemeral_directory }}/wheels
          - wheel==0.45.1
      delegate_to: localhost
      changed_when: true

    - name: Copy them
      ansible.builtin.copy:
        src: "{{ molecule_ephemeral_directory }}/wheels"
        dest: /tmp
        mode: "0755"
