---
- name: existing | Offer the host's own Bazel
  ansible.builtin.set_fact:
    __bazel_candidate:
      executable: "{{ bazel_executable }}"
