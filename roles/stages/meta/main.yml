---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Internal. The stages that the playbooks and the other roles go through
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
