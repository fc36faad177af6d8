---
- name: "Collect: bring the job's result to the controller"
  edgebuild.fleet._collect:
    job: "{{ __stages_job }}"
    identity: "{{ __stages_host.plan.builds[__stages_order.position].identity }}"
    entry: "{{ __stages_order.entry }}"
    stores: "{{ 'collect' in __stages_fleet.stages }}"
    turn: "{{ __stages_turn.turn }}"
  become: "{{ not __stages_needs.user.is_login }}"
  become_user: "{{ __stages_needs.user.name }}"
  register: __stages_setback
