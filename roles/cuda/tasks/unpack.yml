---
- name: unpack | Install a toolkit or a cuDNN
  vars:
    __cuda_archive: "{{ __cuda_choice.archives[__cuda_position] }}"
    __cuda_copies: "{{ __cuda_downloads.results | selectattr('dest', 'defined') | map(attribute='dest') | list }}"
  block:
    - name: unpack | Copy its files to the host
      edgebuild.fleet.download:
        source: "{{ __cuda_archive.sources[__cuda_index] }}"
        dest: "{{ cuda_dir }}/downloads/{{ __cuda_name }}"
        own: true
      become: "{{ cuda_user | length > 0 }}"
      become_user: "{{ cuda_user or omit }}"
      loop: "{{ __cuda_archive.sources | map(attribute='name') | list }}"
      loop_control:
        loop_var: __cuda_name
        index_var: __cuda_index
      register: __cuda_downloads

    - name: unpack | Unpack the toolkit beside the others
      edgebuild.fleet._cuda_toolkit:
        version: "{{ __cuda_archive.version }}"
        archive: "{{ __cuda_copies[0] }}"
      become: "{{ not ansible_check_mode }}"
      become_user: root
      when: __cuda_archive.kind == 'toolkit'

    - name: unpack | Copy cuDNN into the toolkit
      edgebuild.fleet._cuda_cudnn:
        toolkit: "{{ __cuda_archive.path }}"
        archives: "{{ __cuda_copies }}"
      become: "{{ not ansible_check_mode }}"
      become_user: root
      when: __cuda_archive.kind == 'cudnn'

  always:
    - name: unpack | Delete the copies that were made for this
      edgebuild.fleet._own_path:
        path: "{{ __cuda_copy }}"
        state: absent
      become: "{{ cuda_user | length > 0 }}"
      become_user: "{{ cuda_user or omit }}"
      loop: "{{ __cuda_copies }}"
      loop_control:
        loop_var: __cuda_copy
      when: not ansible_check_mode
