---
- name: "Install: copy the result if it fits, test it, and make it current"
  edgebuild.fleet._install:
    install: "{{ __stages_install }}"
    needs: "{{ __stages_needs }}"
    goal: "{{ __stages_order.goal | default({}) }}"
    lock: "{{ __stages_fleet.lock | default('') }}"
    turn: "{{ __stages_turn.turn | default('') }}"
  become: true
  become_user: root
  register: __stages_tested
