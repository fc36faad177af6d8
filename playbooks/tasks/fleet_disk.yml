---
- name: Survey
  ansible.builtin.import_role:
    name: edgebuild.fleet.preflight
    tasks_from: survey

- name: Provide the account
  ansible.builtin.import_role:
    name: edgebuild.fleet.stages
    tasks_from: user
  vars:
    __stages_needs: {user: "{{ preflight_host.user }}"}
  when: not preflight_host.user.exists

- name: Format the disk, and mount it as build_dir
  edgebuild.fleet._build_disk:
    device: "{{ enroll_disk }}"
    overwrite: "{{ enroll_overwrite | default('') }}"
    path: "{{ preflight_host.build_dir }}"
    owner: "{{ preflight_host.user.name }}"
  become: true
  become_user: root
