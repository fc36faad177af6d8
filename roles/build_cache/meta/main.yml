---
galaxy_info:
  standalone: false
  description: Run nginx as Bazel's HTTP cache
