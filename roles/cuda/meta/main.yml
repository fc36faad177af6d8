---
galaxy_info:
  author: edgebuild.fleet maintainers
  description: Find or install a CUDA toolkit, and swap /usr/local/cuda for the length of a build
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
  platforms:
    - name: Ubuntu
      versions: [all]
    - name: Debian
      versions: [all]
dependencies: []
