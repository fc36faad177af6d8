---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Survey a host, plan its builds and list all its problems before anything changes
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
