---
- name: Build in one job, then install and test the result
  ansible.builtin.import_role:
    name: edgebuild.fleet.stages
    tasks_from: alone
  vars:
    __stages_role: tensorflow
