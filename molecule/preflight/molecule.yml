---
platforms:
  - name: fit
    packages: [g++]
    sudo: none
