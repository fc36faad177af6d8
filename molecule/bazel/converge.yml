---
- name: Install three versions side by side, with no root
  hosts: all
  gather_facts: false
  tasks:
    - name: Install each
      ansible.builtin.include_role:
        name: edgebuild.fleet.bazel
      vars:
        bazel_version: "{{ wanted.version }}"
        bazel_method: "{{ wanted.method }}"
      loop:
        - {version: 0.24.1, method: auto}
        - {version: 0.26.1, method: binary}
        - {version: 2.1.0, method: bazelisk}
      loop_control:
        loop_var: wanted
