---
- name: source | Download the dist.zip
  edgebuild.fleet.download:
    source: "{{ __bazel_choice.source }}"
    dest: "{{ __bazel_download }}"
    own: true
  register: __bazel_copy

# A failed try leaves generated files in `derived` that break the next, so nothing of it is kept.
- name: source | Empty the work folders
  edgebuild.fleet._own_path:
    path: "{{ item }}"
    state: empty
  loop: "{{ __bazel_work_folders }}"

- name: source | Provide a `python` of last resort
  ansible.builtin.file:
    path: "{{ __bazel_work_dir }}/bin/python"
    src: /usr/bin/python3
    state: link
    force: true
    follow: false

- name: source | Unpack the dist.zip
  ansible.builtin.unarchive:
    src: "{{ __bazel_copy.dest }}"
    dest: "{{ __bazel_work_dir }}/source"
    remote_src: true

- name: source | Cap the heaps and fix what this board cannot compile
  edgebuild.fleet.source_fixups:
    root: "{{ __bazel_work_dir }}/source"
    fixups: "{{ __bazel_choice.bootstrap.fixups }}"
