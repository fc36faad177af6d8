---
# Detached, because pip may compile for hours on a board.
- name: Start installing the Python packages
  edgebuild.fleet.governed_command:
    state: started
  args: &job
    label: pip
    argv:
      - "{{ virtualenv_python }}"
      - -c
      - "{{ lookup('ansible.builtin.file', role_path ~ '/files/provide.py') }}"
      - "{{ virtualenv_path | basename }}"
    environment:
      EDGEBUILD_PACKAGES: "{{ virtualenv_packages | join('\n') }}"
      EDGEBUILD_OFFLINE: "{{ 'yes' if virtualenv_offline | bool else '' }}"
    chdir: "{{ virtualenv_path | dirname }}"
    creates: ["{{ virtualenv_path | basename }}/installed.txt"]
    state_dir: "{{ virtualenv_state_dir }}"
  changed_when: false
  register: __virtualenv_started

- name: Wait for the Python packages
  edgebuild.fleet.governed_command:
    run_id: "{{ __virtualenv_started.run_id }}"
  args: *job
