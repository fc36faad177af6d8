---
galaxy_info:
  standalone: false
  description: Give a Jetson its fastest power mode and clocks for a build
