---
extends: wheel.yml
description: that wheel, without the inputs that the key of release 0.2.0 missed, or a pattern that could lose files
packages: []
artifacts:
  - files: dist/miniature-*.whl
