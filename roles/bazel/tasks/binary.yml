---
- name: binary | Download Bazel
  edgebuild.fleet.download:
    source: "{{ __bazel_choice.source }}"
    dest: "{{ __bazel_download }}"

- name: binary | Offer the download
  ansible.builtin.set_fact:
    __bazel_candidate:
      binary: "{{ __bazel_download }}"
      leftovers: ["{{ __bazel_download }}"]
