---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Give a board enough swap for a build, in a file or on a USB device
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
