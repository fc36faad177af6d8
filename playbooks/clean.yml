---
- name: Choose the hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: clean

- name: Free every host's build space and swap, and if asked its old versions
  hosts: "{{ hostvars.localhost.ansible_facts.edgebuild_hosts | default('all') }}"
  gather_facts: false
  vars: *run
  tasks:
    # First, since it needs no board to be reachable.
    - name: Delete the hosts' copies from the machines that build for them
      edgebuild.fleet._on_machines:
        duty: clean
      become: false
      when: build_on is defined
      register: __machine

    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    # First, since the rest is refused while a job runs.
    - name: Remove old versions
      when: clean_keep | default('') not in ['', none]
      block:
        - name: Remove the host's old versions
          edgebuild.fleet._prune:
            survey: "{{ __preflight_survey.survey }}"
          become: true
          become_user: root
          register: __clean_versions

        - name: Remove the store's old versions
          edgebuild.fleet._prune_store:
          run_once: true # noqa: run-once[task]

    - name: Delete the sources, tools and outputs
      edgebuild.fleet._build_space:
        path: "{{ item.path }}"
      become: "{{ not item.user.is_login }}"
      become_user: "{{ item.user.name }}"
      loop: "{{ preflight_host.workplaces }}"
      loop_control:
        label: "{{ item.path }}"
      register: __clean_space

    - name: List what goes, and what stays since nothing proves it to be ours
      ansible.builtin.debug:
        msg:
          deleted: "{{ __clean_space.results | map(attribute='deleted') | flatten }}"
          left: "{{ __clean_space.results | map(attribute='left') | flatten }}"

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
            msg: "{{ __swap_change.steps + __swap_change.left }}"

    - name: Fail where that could not be done on the machine that builds for the host
      edgebuild.fleet._verdict:
        problem: "{{ __machine.problem }}"
      when: __machine.problem is defined
