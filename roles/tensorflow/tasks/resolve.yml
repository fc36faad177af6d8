---
- name: resolve | Read the board
  edgebuild.fleet.board_facts:
  become: false
  when: ansible_facts.board is undefined

- name: resolve | Read the account and its Pythons
  edgebuild.fleet._host_survey:
    user: "{{ tensorflow_user }}"
    root_may_build: true
    folders:
      build_dir: "{{ tensorflow_dir }}"
    python: ["{{ tensorflow_python | default('') }}", "{{ deepspeech_python | default('') }}"]
  become: false
  register: __tensorflow_survey

# These two results hold the user's flags and URLs, which -v would print. The next task tells of a refusal.
- name: resolve | Work out what must be installed first
  edgebuild.fleet.tensorflow_job:
    board: "{{ ansible_facts.board }}"
    survey: "{{ __tensorflow_survey }}"
    needs_only: true
  register: __tensorflow_needs
  no_log: true
  failed_when: false

- name: resolve | Require a recipe that suits the host
  ansible.builtin.fail:
    msg: "{{ __tensorflow_needs.msg }}"
  when: __tensorflow_needs.packages is undefined

- name: resolve | Install the system packages
  ansible.builtin.include_role:
    name: edgebuild.fleet.packages
  vars:
    packages_names: "{{ __tensorflow_needs.packages }}"

- name: resolve | Find or install the CUDA toolkit
  ansible.builtin.include_role:
    name: edgebuild.fleet.cuda
  vars:
    cuda_version: "{{ __tensorflow_needs.cuda_version }}"
    cuda_toolkit_source: "{{ __tensorflow_needs.cuda_toolkit_source or {} }}"
  when: __tensorflow_needs.cuda

- name: resolve | Read the board again, now that it has a compiler
  edgebuild.fleet.board_facts:
  become: false
  when: ansible_facts.board.gcc is none

- name: resolve | Settle the commands
  edgebuild.fleet.tensorflow_job:
    board: "{{ ansible_facts.board }}"
    survey: "{{ __tensorflow_survey }}"
  register: __tensorflow_resolved
  no_log: true
  failed_when: false

- name: resolve | Require the tools that they call
  ansible.builtin.fail:
    msg: "{{ __tensorflow_resolved.msg }}"
  when: __tensorflow_resolved.job is undefined
