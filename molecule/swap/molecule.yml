---
platforms:
  - name: board
    kind: guest
    memory_mb: 512
    disks:
      - {name: stick, size_mb: 32, bus: usb}
      - {name: ext3, size_mb: 160}
      - {name: btrfs, size_mb: 300}
