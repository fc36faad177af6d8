---
- name: Build a wheel with no recipe and no plan
  hosts: all
  gather_facts: false
  environment:
    PIP_FIND_LINKS: /tmp/wheels
    PIP_NO_INDEX: "1"
  vars:
    bazel_version: 0.24.1
    tensorflow_source: "{{ lookup('ansible.builtin.pipe', ansible_playbook_python ~ ' -m support.miniature') | from_json }}"
    tensorflow_python: "3.9"
    tensorflow_python_packages: [wheel]
    tensorflow_fixups:
      - {name: add the products, files: [matmul.cc], find: "] -= left", replace: "] += left"}
    tensorflow_flags: -c opt
    tensorflow_targets: //:build_pip_package
    tensorflow_package_command: [bazel-bin/build_pip_package, "{source}/dist"]
    tensorflow_artifacts:
      - files: dist/*.whl
    tensorflow_smoke_test: ../../tests/miniature/smoke_test.py
  roles:
    - edgebuild.fleet.bazel
    - edgebuild.fleet.tensorflow
