---
galaxy_info:
  standalone: false
  description: Build TensorFlow, or any Bazel or make project, inside the host's memory
