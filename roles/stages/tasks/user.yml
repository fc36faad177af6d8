---
- name: Create the account, where root logs in
  become: true
  become_user: root
  block:
    - name: "Prepare: create the account that builds"
      ansible.builtin.user:
        name: "{{ __stages_needs.user.name }}"
        home: "{{ __stages_needs.user.home }}"
        shell: /bin/sh
        groups: "{{ __stages_needs.user.gpu_groups }}"

    # Ansible would make this too, but with a warning.
    - name: "Prepare: create that account's folder for Ansible"
      ansible.builtin.file:
        path: "{{ __stages_needs.user.home }}/.ansible/tmp"
        state: directory
        owner: "{{ __stages_needs.user.name }}"
        mode: "0700"
