---
- name: Provide the JDK
  ansible.builtin.import_role:
    name: edgebuild.fleet.stages
    tasks_from: alone
  vars:
    __stages_role: jdk

- name: Publish the JDK's home
  ansible.builtin.set_fact:
    jdk_home: "{{ __stages_alone.facts.jdk_home }}"
