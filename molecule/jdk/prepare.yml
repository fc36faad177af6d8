---
- name: Give the host no indexes, a dead repository and a held lock
  hosts: all
  gather_facts: false
  become: true
  tasks:
    - name: Add the dead repository, and log each call of apt-get
      ansible.builtin.copy:
        dest: "{{ item.dest }}"
        content: "{{ item.content }}"
        mode: "0755"
      loop:
        - {dest: /etc/apt/sources.list.d/dead.list, content: "deb [trusted=yes] file:/srv/gone ./\n"}
        - {dest: /var/log/apt-get-calls, content: ""}
        - dest: /usr/local/bin/apt-get
          content: |
            #!/bin/sh
            echo "$*" >> /var/log/apt-get-calls
            exec /usr/bin/apt-get "$@"

    - name: Copy the lock's holder
      ansible.builtin.copy:
        src: hold_apt_lock.py
        dest: /srv/hold_apt_lock.py
        mode: "0644"

    - name: Take the lock
      ansible.builtin.command:
        cmd: start-stop-daemon --start --background --pidfile /run/holder --startas /usr/bin/python2 /srv/hold_apt_lock.py
        creates: /run/lock-is-held

    - name: Wait until it is held
      ansible.builtin.wait_for:
        path: /run/lock-is-held
