---
__swap_in_user_folder: "{{ swap_path.startswith('~/') or (build_dir is defined and swap_path.startswith(build_dir)) }}"
__swap_owner: "{{ (swap_user or __swap_login.stdout) if __swap_in_user_folder else '' }}"
