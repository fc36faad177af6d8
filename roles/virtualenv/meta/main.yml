---
galaxy_info:
  standalone: false
  description: Make a Python virtual environment, detached from the connection
