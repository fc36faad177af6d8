---
- name: survey | Find a Python that Ansible can use
  edgebuild.fleet.board_python:
  register: __preflight_python

- name: survey | Use that Python
  ansible.builtin.set_fact:
    ansible_python_interpreter: "{{ __preflight_python.path }}"

- name: survey | Read the board
  edgebuild.fleet.board_facts:
  become: false

- name: survey | Read the account, the folders and the clock
  edgebuild.fleet._host_survey:
    user: "{{ preflight_user }}"
    # No account is ever made on the controller.
    root_may_build: "{{ ansible_connection in ['local', 'ansible.builtin.local'] }}"
    needs_acl: >-
      {{ not lookup('ansible.builtin.config', 'world_readable_temp', plugin_type='shell', plugin_name='sh')
         and not lookup('ansible.builtin.config', 'common_remote_group', plugin_type='shell', plugin_name='sh') }}
    folders:
      build_dir: "{{ preflight_dir }}"
      artifacts_dir: "{{ artifacts_dir | default('~/.local/opt') }}"
      temporary: /tmp
    python:
      - "{{ preflight_python }}"
      - "{{ tensorflow_python | default('') }}"
      - "{{ deepspeech_python | default('') }}"
  become: false
  register: __preflight_survey

- name: survey | Publish who builds, and where
  ansible.builtin.set_fact:
    preflight_host:
      user: "{{ __preflight_survey.user }}"
      build_dir: "{{ __preflight_build_dir.path }}"
      artifacts_dir: "{{ __preflight_survey.folders.artifacts_dir.path }}"

- name: survey | Let root change user without sudo
  ansible.builtin.set_fact:
    ansible_become_method: su
  when: __preflight_survey.is_root and 'sudo' not in __preflight_survey.commands and ansible_become_method is undefined
