---
- name: Free every host's build space and swap, keeping what is installed
  hosts: all
  gather_facts: false
  vars:
    __fleet_run: clean
  tasks:
    - name: Look for misspelt variables
      edgebuild.fleet.spelling:

    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    - name: Delete the sources, tools and outputs
      edgebuild.fleet._build_space:
        path: "{{ preflight_host.build_dir }}"
      become: "{{ not preflight_host.user.is_login }}"
      become_user: "{{ preflight_host.user.name }}"
      when: preflight_host.user.exists
      register: __clean_space

    - name: List what goes, and what stays since nothing proves it to be ours
      ansible.builtin.debug:
        msg:
          deleted: "{{ __clean_space.deleted | default([]) }}"
          left: "{{ __clean_space.left | default([]) }}"

    - name: Look for the swap
      ansible.builtin.stat:
        path: "{{ preflight_host.build_dir }}/swapfile"
        get_checksum: false
        get_mime: false
      register: __clean_swap

    - name: Remove the swap, and list it
      when: __clean_swap.stat.exists or swap_path | default('') | length > 0
      block:
        - name: Remove the swap, if it is ours or swap_state says so
          ansible.builtin.include_role:
            name: edgebuild.fleet.swap
          vars:
            build_dir: "{{ preflight_host.build_dir }}"
            __swap_cleaning: true

        - name: List what happens to the swap
          ansible.builtin.debug:
            msg: "{{ __swap_outcome.steps + __swap_outcome.left }}"
          vars:
            __swap_outcome: "{{ __swap_survey if __swap_change is skipped else __swap_change }}"
