---
description: a tree with TensorFlow's habits that builds in seconds
# The tests give tensorflow_source.
bazel_version: 0.24.1
packages: [g++]
disk: 100M
memory: 600M
fixups:
  - name: add the products
    files: [matmul.cc]
    find: "] -= left"
    replace: "] += left"
  - name: only for another architecture
    files: [missing.cc]
    find: a
    replace: b
    when: {architecture: [riscv64]}
targets: ["//:libminiature.so"]
artifacts:
  - {files: bazel-bin/libminiature.so, into: lib}
smoke_test: smoke_test.py
