---
- name: Install the distribution's JDK 17 beside the default Java 11
  hosts: all
  gather_facts: false
  roles:
    - role: edgebuild.fleet.jdk
      jdk_version: 17
  post_tasks:
    - name: Keep the fact for the tests
      ansible.builtin.copy:
        content: "{{ jdk_home }}"
        dest: ~/jdk_home
        mode: "0644"
