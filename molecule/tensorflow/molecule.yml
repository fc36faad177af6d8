---
# The tensorflow role alone, and through it the roles artifacts and virtualenv.
platforms:
  - name: wheel
    suite: bullseye
    python: "2.7"
    packages: [g++, python3]
    vars:
      ansible_python_interpreter: /usr/bin/python2
