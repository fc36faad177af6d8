---
galaxy_info:
  standalone: false
  description: Install the JDK that a Bazel needs, beside the system's default Java
