---
- name: install | Download the toolkit
  edgebuild.fleet.download:
    source: "{{ cuda_toolkit_source }}"
    dest: "{{ __cuda_archive }}"
  become: "{{ cuda_user | length > 0 }}"
  become_user: "{{ cuda_user or omit }}"
  register: __cuda_download

- name: install | Install the toolkit
  when: not ansible_check_mode
  block:
    - name: install | Unpack it beside the other toolkits
      edgebuild.fleet.cuda_toolkit:
        version: "{{ cuda_version }}"
        archive: "{{ __cuda_download.dest }}"
      become: true
      become_user: root
      register: __cuda_installed

    - name: install | Name the toolkit and its lease
      ansible.builtin.set_fact:
        cuda_toolkit_path: "{{ __cuda_installed.path }}"
        cuda_lease: "{{ __cuda_installed.lease }}"

    - name: install | Add the toolkit to the facts
      edgebuild.fleet.board_facts:
      become: false

  always:
    - name: install | Free the archive's space, since the controller keeps a copy
      ansible.builtin.file:
        path: "{{ __cuda_download.dest }}"
        state: absent
      become: "{{ cuda_user | length > 0 }}"
      become_user: "{{ cuda_user or omit }}"
