---
platforms:
  - name: jdk
    # It packages two JDKs, and the newer outranks the older as the default.
    suite: bullseye
    python: "2.7"
    packages: [openjdk-11-jre-headless, dpkg-dev]
    connection: paramiko
    sudo: password
    vars:
      ansible_python_interpreter: /usr/bin/python2
