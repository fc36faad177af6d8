---
namespace: edgebuild
name: fleet
version: 0.3.0
readme: README.md
authors:
  - edgebuild.fleet maintainers
description: Build TensorFlow, PyTorch, OpenCV or your own project on Jetsons and other small Linux boards, inside each board's memory.
license:
  - GPL-3.0-or-later
tags: [linux, tools, jetson, tensorflow, bazel, cmake]
dependencies: {}
build_ignore:
  - .*
  - "*.tar.gz"
  - "*__pycache__"
  - Makefile
  - ansible.cfg
  - benchmarks
  - build.yml
  - clean.yml
  - collections
  - enroll.yml
  - install.yml
  - mirror.yml
  - molecule
  - plan.yml
  - pyproject.toml
  - rehearse.yml
  - requirements-dev.txt
  - rollback.yml
  - status.yml
  - stop.yml
  - tfjs_restore.yml
  - tests
  - tools
