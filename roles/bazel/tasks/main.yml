---
- name: Choose how to get Bazel
  ansible.builtin.import_tasks: choose.yml

- name: Install what a bootstrap needs
  ansible.builtin.include_tasks: toolchain.yml
  when: __bazel_choice.method == 'bootstrap'

- name: Install Bazel as the user who builds
  become: "{{ bazel_user | length > 0 }}"
  become_user: "{{ bazel_user or omit }}"
  block:
    - name: Look for a verified Bazel
      edgebuild.fleet.bazel_setup: &setup
        dir: "{{ bazel_dir }}"
        build_dir: "{{ build_dir | default('~/edgebuild') }}"
        version: "{{ __bazel_choice.version }}"
        origin: "{{ __bazel_choice.origin }}"
      register: __bazel_found

    - name: Get Bazel by the chosen method
      ansible.builtin.include_tasks: "{{ 'stored' if __bazel_is_stored | bool else __bazel_choice.method }}.yml"
      when: __bazel_found.install

    - name: Verify Bazel and put it in place
      edgebuild.fleet.bazel_setup:
        <<: *setup
        binary: "{{ __bazel_candidate.binary | default(omit) }}"
        executable: "{{ __bazel_candidate.executable | default(omit) }}"
        exports: "{{ __bazel_candidate.exports | default(omit) }}"
        environment: "{{ __bazel_environment }}"
        proxy: "{{ build_proxy | default('') | edgebuild.fleet.proxy_environment(build_no_proxy | default('')) }}"
        bazelisk_mirror: "{{ build_mirror | default(omit, true) if __bazel_choice.method == 'bazelisk' else omit }}"
      when: __bazel_found.install

    - name: Keep a bootstrapped Bazel for the next host
      edgebuild.fleet.store_file:
        src: "{{ __bazel_found.path }}"
        dest: "{{ bazel_stored }}"
      when: bazel_stored | length > 0 and __bazel_choice.method == 'bootstrap' and not __bazel_is_stored | bool

    - name: Remove what the install no longer needs
      edgebuild.fleet._own_path:
        path: "{{ item }}"
        state: absent
      loop: "{{ __bazel_candidate.leftovers | default([]) if __bazel_found.install else [] }}"

- name: Publish Bazel's path and environment
  ansible.builtin.set_fact:
    bazel_path: "{{ __bazel_found.path }}"
    bazel_environment: "{{ __bazel_environment }}"
