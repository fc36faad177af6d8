---
galaxy_info:
  standalone: false
  description: Install a Bazel version from a binary, through Bazelisk or from source
