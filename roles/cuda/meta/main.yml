---
galaxy_info:
  standalone: false
  description: Find or install a CUDA toolkit, and swap /usr/local/cuda for the length of a build
