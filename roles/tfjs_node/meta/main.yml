---
galaxy_info:
  standalone: false
  description: Give a tfjs-node install a libtensorflow that was built for the host
