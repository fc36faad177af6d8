---
argument_specs:
  main:
    short_description: Give a board enough swap for a build
    description: Keeps one swap file or swap device active, across reboots, and never destroys other data unasked.
    options:
      swap_path:
        description: >-
          A file, or a block device such as `/dev/disk/by-id/usb-...`.
          The default is `swapfile` in `build_dir` where that is set, else `/swapfile`.
        type: str
      swap_size:
        description: >-
          The size of the file, such as `8G` or `8192` (MB); `0` makes nothing.
          A device is used whole, and must be at least this large.
        type: raw
        default: ""
      swap_memory_needed:
        description: >-
          The RAM and disk swap that the build needs in all; used when `swap_size` is empty.
          Other disk swap counts and zram does not. Nothing is made when the host has enough.
        type: raw
        default: ""
      swap_state:
        description: With `absent`, a swap file is deleted and a device is deactivated.
        type: str
        choices: [present, absent]
        default: present
      swap_overwrite:
        description: The same path as `swap_path`, to destroy what is there when that is neither swap nor all zeros.
        type: str
        default: ""
      swap_user:
        description: >-
          Whose home `~` means, and who owns `build_dir` if the role has to make it.
          The default is `build_user`; empty means the login user.
        type: str
