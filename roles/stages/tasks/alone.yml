---
- name: "Survey: read the host"
  edgebuild.fleet._survey:
    role: "{{ __stages_role }}"
  become: false
  register: __stages_survey

- name: "Plan: work out what the role is to do"
  edgebuild.fleet._plan_role:
    role: "{{ __stages_role }}"
    survey: "{{ __stages_survey.survey }}"
  become: false
  register: __stages_alone
  # The result holds the user's flags and URLs, which -v would print.
  no_log: true

- name: "Plan: stop where that cannot be done"
  edgebuild.fleet._verdict:
    lines: "{{ __stages_alone.notes | default([]) }}"
    problem: "{{ __stages_alone.refusal | default({}) }}"

- name: Carry the plan out
  vars:
    __stages_fleet: {}
    __stages_order: {}
    __stages_needs: "{{ __stages_alone.needs }}"
    __stages_job: "{{ __stages_alone.job }}"
    __stages_install: "{{ __stages_alone.install }}"
  block:
    - name: Go through the stages that it has
      ansible.builtin.include_tasks:
        file: "{{ __stages_file }}.yml"
        apply:
          when: __stages_file in __stages_needs.tasks
      # The same list for every host, since Ansible orders the files by which any host names first.
      loop: "{{ __stages_alone.files }}"
      loop_control:
        loop_var: __stages_file
  always:
    - name: Give back what was taken for the job
      ansible.builtin.include_tasks: release.yml
      when: "'cuda_link' in __stages_needs.tasks"

- name: Publish how the job went, and what is installed
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix]
    tensorflow_build: "{{ __stages_started if ansible_check_mode else __stages_ended }}"
    artifacts_installed: "{{ artifacts_installed | default({}) | combine(ansible_facts.artifacts_installed | default({})) }}"
  when: __stages_role in ['tensorflow', 'deepspeech']
