---
cuda_state: present
cuda_version: ""
cuda_toolkit_source: {}
cuda_grace_seconds: 300
cuda_dir: "{{ build_dir | default('~/edgebuild') }}"
cuda_user: "{{ build_user | default('') }}"
