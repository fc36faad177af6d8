---
- name: install | Verify the JDK if it is there
  edgebuild.fleet.jdk_setup:
    home: "{{ __jdk_home }}"
    version: "{{ __jdk_choice.version }}"
  register: __jdk_found

- name: install | Stop where the package left no JDK
  ansible.builtin.fail:
    msg: >-
      {{ __jdk_found.home }} has no bin/javac. Install or reinstall {{ __jdk_choice.packages | join(', ') }},
      or set jdk_source to a JDK archive.
  when: __jdk_found.install and __jdk_choice.source is none

- name: install | Install the archive
  when: __jdk_found.install
  block:
    - name: install | Download the archive
      edgebuild.fleet.download:
        source: "{{ __jdk_choice.source }}"
        dest: "{{ __jdk_found.home }}.{{ __jdk_choice.source.name }}"
        own: true
      register: __jdk_download

    - name: install | Unpack and verify the archive
      edgebuild.fleet.jdk_setup:
        home: "{{ __jdk_found.home }}"
        version: "{{ __jdk_choice.version }}"
        archive: "{{ __jdk_download.dest }}"

    - name: install | Remove the archive
      edgebuild.fleet._own_path:
        path: "{{ __jdk_download.dest }}"
        state: absent
