---
platforms:
  - name: bazel
    sudo: none
