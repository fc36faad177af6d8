---
- name: Provide Bazel
  ansible.builtin.import_role:
    name: edgebuild.fleet.stages
    tasks_from: alone
  vars:
    __stages_role: bazel

- name: Publish Bazel's path and environment
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix]
    bazel_path: "{{ __stages_alone.facts.bazel_path }}"
    bazel_environment: "{{ __stages_alone.facts.bazel_environment }}"
    jdk_home: "{{ __stages_alone.facts.jdk_home | default(jdk_home | default(omit)) }}"
