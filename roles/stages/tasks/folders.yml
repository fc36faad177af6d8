---
- name: "Prepare: create the folders that only root can"
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    owner: "{{ __stages_needs.user.name }}"
    mode: "0755"
  become: true
  become_user: root
  loop: "{{ __stages_needs.folders }}"
