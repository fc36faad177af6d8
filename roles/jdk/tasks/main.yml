---
- name: Choose the JDK
  ansible.builtin.import_tasks: choose.yml

- name: Install the JDK's packages
  ansible.builtin.include_role:
    name: edgebuild.fleet.packages
  vars:
    packages_names: "{{ __jdk_choice.packages }}"
  when: __jdk_choice.packages | length > 0

- name: Install and verify the JDK
  ansible.builtin.import_tasks: install.yml
  become: "{{ jdk_user | length > 0 }}"
  become_user: "{{ jdk_user or omit }}"

- name: Publish the JDK's home
  ansible.builtin.set_fact:
    jdk_home: "{{ __jdk_found.home }}"
