---
- name: Provide Bazel
  ansible.builtin.include_role:
    name: edgebuild.fleet.bazel
  vars:
    bazel_version: "{{ __build.bazel.version }}"

- name: Build, install and test
  ansible.builtin.include_role:
    name: edgebuild.fleet.tensorflow
  vars:
    tensorflow_recipe: "{{ __build.recipe }}"
