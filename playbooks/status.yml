---
- name: Show what every host is doing, and what it has
  hosts: all
  gather_facts: false
  vars:
    __fleet_run: status
  tasks:
    - name: Look for misspelt variables
      edgebuild.fleet.spelling:

    - name: Survey
      ansible.builtin.import_role:
        name: edgebuild.fleet.preflight
        tasks_from: survey

    - name: Read the jobs
      edgebuild.fleet._job_status:
        state_dirs: "{{ preflight_host.build_dir }}/runs/*"
        artifacts_dir: "{{ preflight_host.artifacts_dir }}"
      become: "{{ not preflight_host.user.is_login }}"
      become_user: "{{ preflight_host.user.name }}"
      when: preflight_host.user.exists
