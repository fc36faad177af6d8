---
- name: Find or install the toolkit
  when: cuda_state != 'restored'
  block:
    - name: Provide CUDA and cuDNN
      ansible.builtin.import_role:
        name: edgebuild.fleet.stages
        tasks_from: alone
      vars:
        __stages_role: cuda

    - name: Name the toolkit, its lease and its libraries
      ansible.builtin.set_fact:
        cuda_toolkit_path: "{{ __stages_alone.facts.cuda_toolkit_path }}"
        cuda_lease: "{{ __stages_alone.facts.cuda_lease }}"
        cuda_runtime: "{{ __stages_alone.facts.cuda_runtime }}"

- name: Swap or restore /usr/local/cuda
  ansible.builtin.include_tasks: "{{ {'swapped': 'swap', 'restored': 'restore'}[cuda_state] }}.yml"
  when: cuda_state != 'present'
