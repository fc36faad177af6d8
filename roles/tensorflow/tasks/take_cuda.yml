---
# The guard gives the link back whenever a job ends, so each job takes it anew.
- name: take_cuda | Point /usr/local/cuda at the build's toolkit
  ansible.builtin.include_role:
    name: edgebuild.fleet.cuda
    tasks_from: swap
  when: __tensorflow_job.cuda
