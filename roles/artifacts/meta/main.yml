---
galaxy_info:
  standalone: false
  description: Install a build's result into a prefix of its own, and test it
