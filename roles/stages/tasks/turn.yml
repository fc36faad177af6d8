---
- name: "Plan: choose each host's next step, or wait for a builder"
  edgebuild.fleet._advance:
    plan: "{{ __stages_plan.plan }}"
    last: "{{ __stages_turn | default({}) }}"
    run: "{{ __stages_plan.run }}"
  delegate_to: localhost
  run_once: true # noqa: run-once[task]
  register: __stages_turn

- name: Carry out this turn's orders
  vars:
    __stages_fleet: "{{ __stages_plan.plan }}"
    __stages_order: "{{ __stages_turn.progress.orders[inventory_hostname] | default({}) }}"
    # Each is spelt out, since Ansible compiles every template in a chain anew for each use.
    __stages_needs: >-
      {{ (__stages_host.plan.elsewhere if __stages_order.machine else __stages_host.plan).builds[__stages_order.position][__stages_kind] }}
    __stages_kind: "{{ 'install_needs' if __stages_order.duty == 'install' else 'job_needs' }}"
    __stages_job: "{{ (__stages_host.plan.elsewhere if __stages_order.machine else __stages_host.plan).builds[__stages_order.position].job }}"
    __stages_install: "{{ __stages_host.plan.builds[__stages_order.position].install }}"
  block:
    - name: Give each host its next tasks
      ansible.builtin.include_tasks:
        file: "{{ __stages_next.file }}.yml"
        apply:
          when: __stages_next.file in __stages_order.tasks
      loop: "{{ __stages_turn.includes[inventory_hostname] | default([]) }}"
      loop_control:
        loop_var: __stages_next
        label: "{{ __stages_next.file }}"
  rescue:
    - name: Leave the failure to the next turn
      edgebuild.fleet._setback:
        failure: "{{ ansible_failed_result }}"
        duty: "{{ __stages_order.duty }}"
        goal: "{{ __stages_order.goal }}"
        turn: "{{ __stages_turn.turn }}"
      register: __stages_setback

- name: Go on while any group is unfinished
  ansible.builtin.include_tasks: "{{ __stages_turn.then[0] | default('turn') }}.yml"
  when: __stages_turn.then | length > 0
