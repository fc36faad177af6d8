---
- name: swap | See whether /usr/local/cuda must change
  edgebuild.fleet._cuda_link:
    state: swapped
    toolkit: "{{ cuda_toolkit_path | mandatory('Run the cuda role before its swap tasks: it finds the toolkit.') }}"
  check_mode: true
  become: false
  register: __cuda_link

- name: swap | Point /usr/local/cuda at the toolkit, under a guard
  edgebuild.fleet._cuda_link:
    state: swapped
    toolkit: "{{ cuda_toolkit_path }}"
    grace_seconds: "{{ cuda_grace_seconds }}"
  become: true
  become_user: root
  when: __cuda_link.needs_root and not ansible_check_mode
  register: __cuda_swap
