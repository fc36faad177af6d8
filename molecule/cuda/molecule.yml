---
platforms:
  - name: cuda
    packages: [g++]
    sudo: password
