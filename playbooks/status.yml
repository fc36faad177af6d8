---
- name: Choose the hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: status

- name: Show what every host is doing, and what it has
  hosts: "{{ hostvars.localhost.ansible_facts.edgebuild_hosts | default('all') }}"
  gather_facts: false
  vars: *run
  tasks:
    # First, since it needs no board to be reachable.
    - name: Read the jobs on the machines that build for the hosts
      edgebuild.fleet._on_machines:
        duty: status
      become: false
      when: build_on is defined

    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    - name: Read the jobs
      edgebuild.fleet._jobs:
        build_dir: "{{ item.path }}"
      become: "{{ not item.user.is_login }}"
      become_user: "{{ item.user.name }}"
      loop: "{{ preflight_host.workplaces }}"
      loop_control:
        label: "{{ item.path }}"

    - name: Check the installed versions
      edgebuild.fleet._status:
        survey: "{{ __preflight_survey.survey }}"
      become: true
      become_user: root
