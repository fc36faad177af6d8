---
- name: activate | Install the system packages that the result runs with
  ansible.builtin.include_role:
    name: edgebuild.fleet.packages
  vars:
    packages_names: "{{ __artifacts_packages }}"
  when: __artifacts_packages | length > 0

- name: activate | Install the wheel into a virtual environment
  ansible.builtin.include_role:
    name: edgebuild.fleet.virtualenv
  vars:
    virtualenv_path: "{{ __artifacts_copy.prefix }}/{{ __artifacts_copy.names.venv }}"
    virtualenv_python: "{{ artifacts_python }}"
    virtualenv_packages: "{{ __artifacts_copy.wheels + ([] if artifacts_stored else artifacts_python_packages) }}"
    virtualenv_offline: "{{ artifacts_stored | length > 0 }}"
    # A stored result's is in its prefix, so that trying another version never remakes this one's environment.
    virtualenv_state_dir: >-
      {{ __artifacts_copy.prefix ~ '/' ~ __artifacts_copy.names['.install'] if artifacts_stored
         else build_dir | default('~/edgebuild') ~ '/runs/' ~ artifacts_name ~ '-install' }}
  when: __artifacts_has_wheel | bool

- name: activate | Copy the smoke test's files
  ansible.builtin.copy:
    src: "{{ item.value }}"
    dest: "{{ __artifacts_test_folder }}/{{ item.key }}/"
    mode: "0644"
  loop: "{{ artifacts_test_files | dict2items }}"

- name: activate | Run the smoke test, and make the result current if it passes
  edgebuild.fleet._artifact_activate:
    prefix: "{{ __artifacts_copy.prefix }}"
    smoke_test: "{{ lookup('ansible.builtin.file', artifacts_smoke_test, rstrip=false) }}"
    environment: "{{ __artifacts_test_environment }}"
    names: "{{ __artifacts_copy.names }}"
  register: __artifacts_test

- name: activate | Publish what is installed
  ansible.builtin.set_fact:
    artifacts_installed: "{{ artifacts_installed | default({}) | combine({artifacts_name: __artifacts_entry}) }}"
  vars:
    __artifacts_entry:
      prefix: "{{ __artifacts_copy.prefix }}"
      smoke_test: "{{ __artifacts_test.output }}"
      libraries: "{{ __artifacts_copy.libraries }}"
      usage: "{{ __artifacts_copy.usage }}"
