---
- name: toolkit | Look for the toolkit
  edgebuild.fleet.cuda_toolkit:
    version: "{{ cuda_version }}"
    archive: "{{ __cuda_archive if cuda_toolkit_source else omit }}"
  check_mode: true
  become: false
  register: __cuda_found

- name: toolkit | Name the toolkit and its lease
  ansible.builtin.set_fact:
    cuda_toolkit_path: "{{ __cuda_found.path }}"
    cuda_lease: "{{ __cuda_found.lease }}"

- name: toolkit | Install the missing toolkit  # noqa: no-handler
  ansible.builtin.include_tasks: install.yml
  when: __cuda_found is changed
