#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

DOCUMENTATION = r"""
module: swap_area
short_description: Keep a swap file or a swap device active, across reboots
description:
  - Creates, activates, resizes or removes one swap area, and keeps its line in C(/etc/fstab).
  - Refuses before any change, in check mode too, when the path holds something else, the file system is unfit or full,
    the kernel has no swap, or what is swapped out would not fit elsewhere.
  - Needs root, except in check mode when no swap is needed or a swap file is already active.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  path:
    description: A file, or a block device. Links are followed only under C(/dev).
    type: str
    required: true
  size:
    description:
      - The size of a file, such as V(8G) or V(8192) (MB). V(0) makes nothing.
      - A device is used whole, and must be at least this large.
    type: raw
  memory_needed:
    description:
      - The RAM and disk swap that the host needs in all. Used when O(size) is empty. zram does not count.
      - Nothing is done when RAM and other swap suffice. A file that is large enough is kept.
    type: raw
  state:
    description:
      - V(absent) deletes a swap file. A device is deactivated, and keeps its swap signature.
      - V(cleaned) does so only to swap that this module made, which has the label C(edgebuild).
    type: str
    choices: [present, absent, cleaned]
    default: present
  overwrite:
    description:
      - The same as O(path), to destroy what is there when that is neither swap nor all zeros.
      - A folder, and a device that is in use or needed at boot, are refused even so.
    type: str
    default: ""
  user:
    description:
      - Whose home C(~) means, and who owns the folders that are made above a file.
      - When empty, C(~) is the login user's, and a new folder has the owner of the one above it.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Have 8 GB of RAM and swap in all
  edgebuild.fleet.swap_area:
    path: /swapfile
    memory_needed: 8G
  become: true

- name: Turn a USB stick into swap, destroying what is on it
  edgebuild.fleet.swap_area:
    path: /dev/disk/by-id/usb-Example_Stick_1234-0:0
    overwrite: /dev/disk/by-id/usb-Example_Stick_1234-0:0
  become: true
"""

RETURN = r"""
path:
  description: The full path.
  returned: success
  type: str
size_mb:
  description: The size of the swap area; 0 when it is removed or none is needed.
  returned: success
  type: int
steps:
  description: What was done, or in check mode would be.
  returned: success
  type: list
  elements: str
  sample: [Create and activate 4096 MB of swap at /swapfile, Enter /swapfile in /etc/fstab]
left:
  description: With O(state=cleaned), what stays, and why.
  returned: success
  type: list
  elements: str
cause:
  description: What is wrong.
  returned: failure
  type: str
remedy:
  description: What to do about it.
  returned: failure
  type: str
needs_root:
  description: Whether the failure is only that the module did not run as root.
  returned: when it could not read or write a path
  type: bool
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import exit_with
from ..module_utils.swap.ensure import ensure_swap


def main():
    # type: () -> None
    argument_spec = {
        "path": {"type": "str", "required": True},
        "size": {"type": "raw"},
        "memory_needed": {"type": "raw"},
        "state": {"type": "str", "choices": ["present", "absent", "cleaned"], "default": "present"},
        "overwrite": {"type": "str", "default": ""},
        "user": {"type": "str", "default": ""},
    }
    exit_with(AnsibleModule(argument_spec=argument_spec, supports_check_mode=True), ensure_swap)


if __name__ == "__main__":
    main()
