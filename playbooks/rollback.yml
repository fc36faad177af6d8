---
- name: Choose the hosts
  ansible.builtin.import_playbook: _hosts.yml
  vars: &run
    __fleet_run: rollback

- name: Return every host to its previous install
  hosts: "{{ hostvars.localhost.ansible_facts.edgebuild_hosts | default('all') }}"
  gather_facts: false
  vars: *run
  tasks:
    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    - name: Move the link `current` back
      edgebuild.fleet._artifact_rollback:
        dir: "{{ preflight_host.artifacts_dir }}"
        names: "{{ rollback_names | default([]) }}"
      become: "{{ not preflight_host.artifacts_user.is_login }}"
      become_user: "{{ preflight_host.artifacts_user.name }}"
      when: preflight_host.artifacts_user.exists
      register: __rollback

    - name: Say what is current
      ansible.builtin.debug:
        msg: "{{ __rollback.lines | default(['Nothing is installed']) }}"
