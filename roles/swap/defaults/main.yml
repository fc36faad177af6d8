---
swap_path: "{{ (build_dir | default('') | regex_replace('/+$', '')) ~ '/swapfile' }}"
swap_size: ""
swap_memory_needed: ""
swap_state: present
swap_overwrite: ""
swap_user: "{{ build_user | default('') }}"
