---
__artifacts_install:
  name: "{{ artifacts_name }}"
  dest: "{{ artifacts_dir }}/{{ artifacts_name }}"
  smoke_test: "{{ lookup('ansible.builtin.file', artifacts_smoke_test, rstrip=false) }}"
  python: "{{ artifacts_python }}"
  packages: "{{ artifacts_system_packages }}"
  environment: "{{ artifacts_environment }}"
  test_files: "{{ artifacts_test_files }}"
  cuda: "{{ artifacts_cuda }}"
  root: "{{ '' if artifacts_stored else artifacts_root | mandatory('Set artifacts_root and artifacts_files, or artifacts_stored.') }}"
  artifacts: "{{ [] if artifacts_stored else artifacts_files }}"
  python_packages: "{{ [] if artifacts_stored else artifacts_python_packages }}"
  state_dir: "{{ build_dir | default('~/edgebuild') }}/runs/{{ artifacts_name }}-install"
__artifacts_needs:
  user: {name: "{{ artifacts_user or 'root' }}", home: "", exists: true, is_login: "{{ not artifacts_user }}"}
  packages:
    manage: "{{ packages_manage | default(true) }}"
    lock_timeout: "{{ packages_lock_timeout | default(1800) }}"
    mirror: "{{ packages_mirror | default('') }}"
