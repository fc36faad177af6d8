---
- name: Find out who logs in
  ansible.builtin.command: id -un
  become: false
  check_mode: false
  changed_when: false
  when: __swap_in_user_folder and not swap_user
  register: __swap_login

- name: Bring the swap to the wanted state
  edgebuild.fleet._root_if_needed:
    module: swap_area
    options:
      path: "{{ swap_path }}"
      size: "{{ swap_size }}"
      memory_needed: "{{ swap_memory_needed }}"
      state: "{{ 'cleaned' if __swap_cleaning | default(false) and swap_state != 'absent' else swap_state }}"
      overwrite: "{{ swap_overwrite }}"
      user: "{{ __swap_owner }}"
  become: true
  become_user: root
  register: __swap_change
