---
- name: "Build: put back what no job holds"
  edgebuild.fleet._root_if_needed:
    module: "{{ {'cuda_link': '_cuda_link', 'power': '_power_mode'}[item] }}"
    options: {state: restored}
  become: true
  become_user: root
  loop: "{{ __stages_needs.tasks | intersect(['cuda_link', 'power']) }}"
