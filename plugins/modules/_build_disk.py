#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Formats a disk as ext4, and mounts it now and at every boot.

A disk that holds anything is refused unless `overwrite` names it. One that this made is never formatted again.
"""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils import programs
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.files import make_dirs
from ..module_utils.mounts import read_fstab, write_fstab
from ..module_utils.paths import real
from ..module_utils.swap import fstab, guards
from ..module_utils.swap.inspect import inspect_area

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

_LABEL = "edgebuild"
_REMEDY = "dmesg on the host may say why."
_VARIABLES = ("enroll_disk", "enroll_overwrite")


def tag_of(device, tag):
    # type: (str, str) -> str
    return str(programs.attempt([programs.require("blkid"), "-p", "-o", "value", "-s", tag, device]).output.strip())


def mount(module, device, path):
    # type: (Any, str, str) -> None
    is_ours = (tag_of(device, "LABEL"), tag_of(device, "TYPE")) == (_LABEL, "ext4")
    has_consent = os.path.normpath(module.params["overwrite"]) == os.path.normpath(device)
    area = inspect_area(device, prove_blank=not (is_ours or has_consent))
    if area.kind != "device":
        raise FleetError("There is no device %s." % device, "Plug it in, or correct enroll_disk; lsblk lists them.")
    if area.active:
        area.obstacle = "is in use as swap"
    guards.require_free(area, "another device", *_VARIABLES)
    if not (is_ours or has_consent):
        guards.require_blank(area, "a disk for builds", *_VARIABLES)
    if os.path.ismount(path) or (os.path.isdir(path) and os.listdir(path)):
        raise FleetError(
            "A disk at %s would hide what is there." % path, "Move that away, or choose another build_dir."
        )
    if module.check_mode:
        return
    if not is_ours:
        programs.run(["wipefs", "--all", "--force", device], remedy=_REMEDY)
        programs.run(["mkfs.ext4", "-q", "-F", "-m", "0", "-L", _LABEL, device], remedy=_REMEDY)
    make_dirs(path)
    programs.run(["mount", "-o", "noatime", device, path], remedy=_REMEDY)
    programs.run(["chown", module.params["owner"] + ":", path], remedy=_REMEDY)


def provide(module):
    # type: (Any) -> Dict[str, Any]
    device, path = module.params["device"], real(module.params["path"])
    is_mounted = os.path.exists(device) and os.path.ismount(path) and os.stat(path).st_dev == os.stat(device).st_rdev
    if not is_mounted:
        mount(module, device, path)
    old = read_fstab()
    new = fstab.with_mount(old, tag_of(device, "UUID"), path, upstart=os.path.exists("/sbin/mountall"))
    if new != old and not module.check_mode:
        write_fstab(new)
    return {"changed": new != old or not is_mounted}


def main():
    # type: () -> None
    options = {
        "device": {"type": "path", "required": True},
        "overwrite": {"type": "str", "default": ""},
        "path": {"type": "path", "required": True},
        "owner": {"type": "str", "required": True},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), provide)


if __name__ == "__main__":
    main()
