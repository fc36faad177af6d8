---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Make a Python virtual environment, detached from the connection
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
