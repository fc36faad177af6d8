---
preflight_recipes: "{{ build_recipe | default([]) }}"
preflight_dir: "{{ build_dir | default('~/edgebuild') }}"
preflight_user: "{{ build_user | default('') }}"
preflight_disk: ""
preflight_memory: ""
preflight_python: ""
preflight_python_packages: []
preflight_cuda: false
preflight_compiler: ""
