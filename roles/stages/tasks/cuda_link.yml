---
- name: "Build: point /usr/local/cuda at the toolkit, until the job ends"
  edgebuild.fleet._root_if_needed:
    module: _cuda_link
    options:
      state: swapped
      toolkit: "{{ __stages_needs.cuda.path }}"
      grace_seconds: "{{ __stages_needs.cuda.grace_seconds }}"
  become: true
  become_user: root
