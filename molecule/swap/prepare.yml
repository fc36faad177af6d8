---
- name: Give the guest zram, as a Jetson has
  hosts: all
  gather_facts: false
  tasks:
    - name: Swap to zram
      ansible.builtin.raw: modprobe zram && zramctl --size 1G /dev/zram0 && mkswap /dev/zram0 && swapon /dev/zram0
      become: true
      changed_when: true
