---
- name: Return every host to its previous install
  hosts: all
  gather_facts: false
  vars:
    __fleet_run: rollback
  tasks:
    - name: Look for misspelt variables
      edgebuild.fleet.spelling:

    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    - name: Move the link `current` back
      edgebuild.fleet._artifact_rollback:
        dir: "{{ preflight_host.artifacts_dir }}"
        names: "{{ rollback_names | default([]) }}"
      become: "{{ not preflight_host.user.is_login }}"
      become_user: "{{ preflight_host.user.name }}"
      when: preflight_host.user.exists
      register: __rollback

    - name: Say what is current
      ansible.builtin.debug:
        msg: "{{ __rollback.lines | default(['Nothing is installed']) }}"
