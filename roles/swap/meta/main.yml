---
galaxy_info:
  standalone: false
  description: Give a board enough swap for a build, in a file or on a USB device
