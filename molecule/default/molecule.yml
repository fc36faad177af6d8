---
# build.yml on a mixed fleet. No host is told which Python to use.
platforms:
  - name: python27
    suite: bullseye
    python: "2.7"
    packages: [g++]
    sudo: none
    vars:
      ansible_ssh_pipelining: false
  - name: python36
    python: "3.6"
    packages: [g++]
    user: root
  - name: current
    suite: trixie
    connection: paramiko
    sudo: password
    vars:
      build_dir: /srv/edgebuild
