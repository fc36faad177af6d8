---
- name: "Prepare: provide CUDA and cuDNN"
  edgebuild.fleet._cuda_supply:
    needs: "{{ __stages_needs }}"
  become: true
  become_user: root
