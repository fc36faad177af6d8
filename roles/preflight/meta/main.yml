---
galaxy_info:
  standalone: false
  description: Survey a host, plan its builds and list all its problems before anything changes
