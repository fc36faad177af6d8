---
galaxy_info:
  standalone: false
  description: Internal. The stages that the playbooks and the other roles go through
