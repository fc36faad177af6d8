---
- name: toolchain | Install the compiler and the JDK's packages
  ansible.builtin.include_role:
    name: edgebuild.fleet.packages
  vars:
    packages_names: "{{ __bazel_choice.packages }}"

- name: toolchain | Install the JDK
  ansible.builtin.include_role:
    name: edgebuild.fleet.jdk
  vars:
    jdk_bazel_version: "{{ __bazel_choice.version }}"
    jdk_user: "{{ bazel_user }}"
