---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Install a build's result into a prefix of its own, and test it
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
