---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Install the JDK that a Bazel needs, beside the system's default Java
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
