---
- name: Choose the hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: stop

- name: Stop every host's builds, keeping their finished work
  hosts: "{{ hostvars.localhost.ansible_facts.edgebuild_hosts | default('all') }}"
  gather_facts: false
  vars: *run
  tasks:
    # First, since it needs no board to be reachable.
    - name: Stop the jobs on the machines that build for the hosts
      edgebuild.fleet._on_machines:
        duty: stop
      become: false
      when: build_on is defined
      register: __machine

    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    - name: Stop the jobs
      edgebuild.fleet._jobs:
        build_dir: "{{ item.path }}"
        stop: true
      become: "{{ not item.user.is_login }}"
      become_user: "{{ item.user.name }}"
      loop: "{{ preflight_host.workplaces }}"
      loop_control:
        label: "{{ item.path }}"

    - name: Put /usr/local/cuda and the power mode back
      ansible.builtin.import_role:
        name: edgebuild.fleet.stages
        tasks_from: release
      vars:
        __stages_needs: {tasks: [cuda_link, power]}

    - name: Fail where that could not be done on the machine that builds for the host
      edgebuild.fleet._verdict:
        problem: "{{ __machine.problem }}"
      when: __machine.problem is defined
