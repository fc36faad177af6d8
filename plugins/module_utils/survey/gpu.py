"""The device files that CUDA opens."""

from __future__ import absolute_import, division, print_function

import grp
import os
import stat

from .accounts import may_read

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

# Not all that the drivers make: those for debugging and profiling belong to root or to other groups.
_TEGRA = ("nvmap", "nvhost-ctrl-gpu", "nvhost-gpu", "nvhost-as-gpu", "nvgpu/igpu0/ctrl")
_DISCRETE = ("nvidiactl", "nvidia0", "nvidia-uvm")
_RENDER = "dri/renderD128"


def describe_devices(user, dev="/dev"):
    # type: (Dict[str, Any], str) -> List[Dict[str, Any]]
    """Reading is enough: JetPack 5 and 6 make /dev/nvmap read-only. `group` is the one to join, if that would help."""
    names = list(_TEGRA + _DISCRETE)
    # From JetPack 6 on the engines are reached through DRM, and /dev/nvhost-ctrl is gone.
    if os.path.exists(dev + "/nvgpu") and not os.path.exists(dev + "/nvhost-ctrl"):
        names.append(_RENDER)
    paths = [os.path.join(dev, name) for name in names]
    return [
        {"path": path, "may_open": may_read(user, path), "group": _group(os.stat(path))}
        for path in paths
        if os.path.exists(path)
    ]


def _group(status):
    # type: (os.stat_result) -> str
    names = [group.gr_name for group in grp.getgrall() if group.gr_gid == status.st_gid]
    return names[0] if names and status.st_gid and status.st_mode & stat.S_IRGRP else ""
