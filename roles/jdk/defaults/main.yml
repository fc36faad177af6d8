---
jdk_version: ""
jdk_bazel_version: ""
jdk_source: {}
jdk_dir: "{{ build_dir | default('~/edgebuild') }}/tools/jdk"
jdk_user: "{{ build_user | default('') }}"
