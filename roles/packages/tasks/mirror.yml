---
- name: mirror | Install as root
  become: true
  become_user: root
  block:
    # Always the same, so that the next run clears what an interrupted one left.
    - name: mirror | Make a folder on the disk, since /tmp may be in RAM
      edgebuild.fleet._own_path:
        path: /var/cache/edgebuild-packages
        state: empty
      register: __packages_folder

    - name: mirror | Unpack the packages
      ansible.builtin.unarchive:
        src: "{{ packages_mirror }}"
        dest: "{{ __packages_folder.path }}"
        extra_opts: [--no-same-owner]

    - name: mirror | Install the missing ones
      edgebuild.fleet.system_packages:
        names: "{{ __packages_survey.missing }}"
        repository: "{{ __packages_folder.path }}"
        lock_timeout: "{{ packages_lock_timeout }}"
  always:
    - name: mirror | Remove the folder
      edgebuild.fleet._own_path:
        path: "{{ __packages_folder.path }}"
        state: absent
      when: __packages_folder.path is defined
