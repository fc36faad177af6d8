---
- name: source | Download the dist.zip
  edgebuild.fleet.download:
    source: "{{ __bazel_choice.source }}"
    dest: "{{ __bazel_download }}"

# A failed try leaves generated files in `derived` that break the next, so nothing of it is kept.
- name: source | Make an earlier try's read-only folders removable
  ansible.builtin.command:
    argv: [chmod, --recursive, u+rwX, "{{ __bazel_work_dir }}"]
    removes: "{{ __bazel_work_dir }}"

- name: source | Remove the earlier try
  ansible.builtin.file:
    path: "{{ __bazel_work_dir }}"
    state: absent

- name: source | Create the work folders
  ansible.builtin.file:
    path: "{{ __bazel_work_dir }}/{{ item }}"
    state: directory
    mode: "0755"
  loop: [bin, source, tmp]

- name: source | Provide a `python` of last resort
  ansible.builtin.file:
    path: "{{ __bazel_work_dir }}/bin/python"
    src: /usr/bin/python3
    state: link
    force: true
    follow: false

- name: source | Unpack the dist.zip
  ansible.builtin.unarchive:
    src: "{{ __bazel_download }}"
    dest: "{{ __bazel_work_dir }}/source"
    remote_src: true

- name: source | Cap the heaps and fix what this board cannot compile
  edgebuild.fleet.source_fixups:
    root: "{{ __bazel_work_dir }}/source"
    fixups: "{{ __bazel_choice.bootstrap.fixups }}"
