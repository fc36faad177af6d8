---
- name: restore | See whether /usr/local/cuda is swapped
  edgebuild.fleet.cuda_link:
    state: restored
  check_mode: true
  become: false
  register: __cuda_link

- name: restore | Put /usr/local/cuda back, unless a job still uses it
  edgebuild.fleet.cuda_link:
    state: restored
  become: true
  become_user: root
  when: __cuda_link.needs_root and not ansible_check_mode
