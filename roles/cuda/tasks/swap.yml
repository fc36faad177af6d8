---
- name: Point /usr/local/cuda at the toolkit, under a guard
  edgebuild.fleet._root_if_needed:
    module: _cuda_link
    options:
      state: swapped
      toolkit: "{{ cuda_toolkit_path | mandatory('Run the cuda role before its swap tasks: it finds the toolkit.') }}"
      grace_seconds: "{{ cuda_grace_seconds }}"
  become: true
  become_user: root
  register: __cuda_swap
