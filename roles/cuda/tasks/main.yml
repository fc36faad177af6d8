---
- name: Find or install the toolkit
  ansible.builtin.include_tasks: toolkit.yml
  when: cuda_state != 'restored'

- name: Point /usr/local/cuda at the toolkit
  ansible.builtin.include_tasks: swap.yml
  when: cuda_state == 'swapped'

- name: Put /usr/local/cuda back
  ansible.builtin.include_tasks: restore.yml
  when: cuda_state == 'restored'
