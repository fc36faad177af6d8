---
packages_names: []
packages_manage: true
packages_lock_timeout: 1800
