---
- name: bazelisk | Download Bazelisk
  edgebuild.fleet.download:
    source: "{{ __bazel_choice.source }}"
    dest: "{{ __bazel_bazelisk_home }}/bazelisk"
    mode: "0755"

# A version without a pin is left to Bazelisk, which then needs a route from the board.
- name: bazelisk | Fill Bazelisk's cache through the controller
  when: __bazel_choice.binary is not none
  block:
    - name: bazelisk | Download Bazel
      edgebuild.fleet.download:
        source: "{{ __bazel_choice.binary }}"
        dest: "{{ __bazel_bazelisk_home }}/downloads/sha256/{{ __bazel_choice.binary.sha256 }}/bin/bazel"
        mode: "0755"

    - name: bazelisk | Create the cache's index
      ansible.builtin.file:
        path: "{{ __bazel_bazelisk_home }}/downloads/metadata/bazelbuild"
        state: directory
        mode: "0755"

    - name: bazelisk | Enter Bazel in the index
      ansible.builtin.copy:
        content: "{{ __bazel_choice.binary.sha256 }}"
        dest: "{{ __bazel_bazelisk_home }}/downloads/metadata/bazelbuild/{{ __bazel_choice.binary.name }}"
        mode: "0644"

- name: bazelisk | Offer Bazelisk, held to this version
  ansible.builtin.set_fact:
    __bazel_candidate:
      executable: "{{ __bazel_bazelisk_home }}/bazelisk"
      exports:
        USE_BAZEL_VERSION: "{{ __bazel_choice.version }}"
        BAZELISK_HOME: "{{ __bazel_bazelisk_home }}"
        BAZELISK_VERIFY_SHA256: "{{ __bazel_choice.binary.sha256 | default('') }}"
