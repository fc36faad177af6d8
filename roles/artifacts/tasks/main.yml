---
- name: Install as the user who builds
  become: "{{ artifacts_user | length > 0 }}"
  become_user: "{{ artifacts_user or omit }}"
  block:
    - name: Copy the result into a prefix of its own
      edgebuild.fleet._artifact_prefix:
        root: "{{ artifacts_root | mandatory('Set artifacts_root and artifacts_files, or artifacts_stored.') }}"
        artifacts: "{{ artifacts_files }}"
        packaging: "{{ __artifacts_packaging | default('') or omit }}"
        dest: "{{ artifacts_dir }}/{{ artifacts_name }}"
        python: "{{ artifacts_python }}"
        cuda: "{{ artifacts_cuda }}"
      register: __artifacts_built
      when: not artifacts_stored

    - name: Take the stored result, if it fits
      edgebuild.fleet._artifact_receive:
        entry: "{{ artifacts_stored }}"
        dest: "{{ artifacts_dir }}/{{ artifacts_name }}"
        python: "{{ artifacts_python }}"
        cuda: "{{ artifacts_cuda }}"
      register: __artifacts_received
      when: artifacts_stored | length > 0

    - name: Install the wheel, test the result and make it current
      ansible.builtin.import_tasks: activate.yml
      when: not (ansible_check_mode and __artifacts_copy is changed)
