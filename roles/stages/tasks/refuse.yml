---
- name: "Plan: stop the hosts that cannot go on"
  edgebuild.fleet._verdict:
    problem: "{{ __stages_turn.progress.orders[inventory_hostname].problem }}"
    is_told: true
  when: __stages_turn.progress.orders[inventory_hostname].duty | default('') == 'fail'

- name: Go on with the others
  ansible.builtin.include_tasks: "{{ __stages_turn.then[1] | default('turn') }}.yml"
  when: __stages_turn.then | length > 1
