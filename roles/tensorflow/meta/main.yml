---
galaxy_info:
  standalone: false
  description: Build TensorFlow, or any Bazel project, inside the host's memory
