---
# Each turn includes the next, and Ansible cannot nest hundreds. So a long rollout takes ten at a time.
- &turn
  name: Take a turn
  ansible.builtin.import_tasks: turn.yml
- *turn
- *turn
- *turn
- *turn
- *turn
- *turn
- *turn
- *turn
- *turn
