"""The disk under a folder that may not exist yet."""

from __future__ import absolute_import, division, print_function

import os

from ..errors import FleetError
from ..mounts import disk_of
from ..paths import is_within, nearest_folder, raw, real
from .accounts import may_write

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

_ST_NOEXEC = 8


def describe_place(name, given, user):
    # type: (str, str, Dict[str, Any]) -> Dict[str, Any]
    path = user["home"] + given[1:] if given == "~" or given.startswith("~/") else given
    if not os.path.isabs(path):
        raise FleetError("%s: '%s' is a relative path." % (name, given), "Start it with / or ~/.")
    path = os.path.normpath(path)
    inside = os.path.join(real(path), "anything")
    try:
        existing = nearest_folder(inside)
        disk = disk_of(inside)
    except EnvironmentError as error:
        raise FleetError("%s: cannot use %s: %s." % (name, path, error.strerror), "Choose another folder.")
    return {
        "path": path,
        "exists": os.path.isdir(raw(path)),
        "writable": may_write(user, raw(existing)) or (not user["exists"] and is_within(inside, user["home"])),
        "mount_point": disk.mount_point,
        "file_system": disk.type,
        "read_only": disk.read_only,
        "noexec": bool(os.statvfs(raw(existing)).f_flag & _ST_NOEXEC),
        "free_mb": disk.free_mb,
        "unmounted": disk.unmounted,
    }
