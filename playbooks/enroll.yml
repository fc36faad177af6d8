---
- name: Require hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: enroll

- name: Take fresh boards from a password to key login
  hosts: all
  gather_facts: false
  vars: *run
  tasks:
    - name: Look for misspelt variables
      edgebuild.fleet._survey:
        only_variables: true

    - name: Record the host's key, and give it the controller's
      edgebuild.fleet._key_login:
        public_key: "{{ enroll_public_key | default(omit) }}"
      register: __enroll_login

    - name: Go on with the options that an old server needs
      ansible.builtin.set_fact:
        ansible_ssh_common_args: "{{ __enroll_login.ssh_common_args }}"
      when: __enroll_login.is_old_server

    - name: Set the clock
      ansible.builtin.include_tasks: tasks/fleet_clock.yml
      when: enroll_set_clock | default(false) | bool and not ansible_check_mode

    - name: Prepare the disk
      ansible.builtin.include_tasks: tasks/fleet_disk.yml
      when: enroll_disk | default('') | length > 0 and not (ansible_check_mode and __enroll_login is changed)
