---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Install a Bazel version from a binary, through Bazelisk or from source
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
