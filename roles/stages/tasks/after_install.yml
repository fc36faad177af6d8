---
- name: Have the host's services follow its version
  when: __stages_tested.installed.moved | default(false)
  block:
    - name: "Install: run the tasks of build_after_install"
      ansible.builtin.include_tasks: "{{ __stages_host.plan.after_install }}"
      vars:
        build_installed: "{{ __stages_tested.installed }}" # noqa: var-naming[no-role-prefix]

    - &confirm
      name: "Install: note that they have passed"
      edgebuild.fleet._settle:
        install: "{{ __stages_install }}"
        user: "{{ __stages_needs.user }}"
      become: true
      become_user: root
  rescue:
    - name: "Install: go back, since they have failed"
      edgebuild.fleet._settle:
        install: "{{ __stages_install }}"
        user: "{{ __stages_needs.user }}"
        failed_task: "{{ ansible_failed_task.name | default(ansible_failed_task.action | default('include_tasks'), true) }}"
      become: true
      become_user: root
      register: __stages_back

    - name: Have them follow it back
      when: __stages_back.installed.moved and __stages_back.installed.version | length > 0
      block:
        - name: "Install: give tfjs-node its library back"
          ansible.builtin.include_tasks: tfjs.yml
          vars:
            __stages_library: "{{ __stages_back.installed.prefix }}"
          when: "'tfjs' in __stages_order.tasks"

        - name: "Install: run them for the version that is back"
          ansible.builtin.include_tasks: "{{ __stages_host.plan.after_install }}"
          vars:
            build_installed: "{{ __stages_back.installed }}" # noqa: var-naming[no-role-prefix]

        - *confirm
      always:
        - &stop
          name: "Install: stop this host"
          edgebuild.fleet._verdict:
            problem: "{{ __stages_back.problem }}"
            is_a_cause: true

    - *stop
