---
- name: Install the packages that are missing
  edgebuild.fleet._packages:
    packages:
      names: "{{ packages_names }}"
      manage: "{{ packages_manage }}"
      lock_timeout: "{{ packages_lock_timeout }}"
      mirror: "{{ packages_mirror }}"
  become: true
  become_user: root
