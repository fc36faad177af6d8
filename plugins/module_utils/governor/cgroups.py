"""The memory limits of a container or a service, in either version of control groups."""

from __future__ import absolute_import, division, print_function

import os
import re

from ..mounts import fields_of
from ..sizes import MB

MYPY = False
if MYPY:
    from typing import Callable, List, Tuple  # noqa: F401

    from .procfs import HostMemory  # noqa: F401

    Read = Callable[[str], str]

_UNLIMITED = float("inf")
# Version 1 writes "no limit" as a number near 2 ** 63, or as 2 ** 43 on a 32-bit kernel.
_NO_LIMIT_FROM = 1 << 42
# Beyond memory.high a group is slowed to a crawl.
_LIMITS = ("memory.max", "memory.high", "memory.limit_in_bytes")
_SWAP_LIMITS = ("memory.swap.max", "memory.memsw.limit_in_bytes")


def limited_groups(read):
    # type: (Read) -> List[str]
    """The folders of this process's group and of those above it that set a limit."""
    own = re.findall(r"(?m)^\d+:(|(?:.*,)?memory(?:,.*?)?):(/.*)$", read("/proc/self/cgroup"))
    paths = {"cgroup" if controllers else "cgroup2": path for controllers, path in own}
    folders = []
    for fields in map(fields_of, read("/proc/self/mountinfo").splitlines()):
        root, top, kind = fields[3], fields[4], fields[fields.index("-") + 1]
        if kind in paths and (kind == "cgroup2" or "memory" in fields[-1].split(",")):
            # A container sees its own group at the top, under whatever name.
            inner = paths[kind][len(root) :] if (paths[kind] + "/").startswith(root.rstrip("/") + "/") else ""
            names = [name for name in inner.split("/") if name]
            folders += [os.path.join(top, *names[:depth]) for depth in range(len(names) + 1)]
    return [folder for folder in folders if _least_mb(read, folder, _LIMITS + _SWAP_LIMITS) < _UNLIMITED]


def within(host, folder, read):
    # type: (HostMemory, str, Read) -> HostMemory
    """What is left of the host's memory for that group. Its page cache can be had back."""
    counts = dict(re.findall(r"(\w+) (\d+)", read(folder + "/memory.stat")))
    cache_mb = (
        sum(int(counts.get("total_" + name, counts.get(name, 0))) for name in ("active_file", "inactive_file")) / MB
    )
    limit_mb = _least_mb(read, folder, _LIMITS)
    used_mb = _mb(read, folder, "memory.current", 0) + _mb(read, folder, "memory.usage_in_bytes", 0)
    swap_mb = _mb(read, folder, "memory.swap.max", _UNLIMITED) - _mb(read, folder, "memory.swap.current", 0)
    both_mb = _mb(read, folder, "memory.memsw.limit_in_bytes", _UNLIMITED)
    if both_mb < _UNLIMITED:
        swap_mb = both_mb - _mb(read, folder, "memory.memsw.usage_in_bytes", 0) - (limit_mb - used_mb)
    if read(folder + "/memory.swappiness").strip() == "0":
        swap_mb = 0
    return host._replace(
        total_mb=min(host.total_mb, limit_mb),
        available_mb=min(host.available_mb, limit_mb - used_mb + cache_mb),
        swap_free_mb=min(host.swap_free_mb, max(0, swap_mb)),
    )


def _least_mb(read, folder, names):
    # type: (Read, str, Tuple[str, ...]) -> float
    return min(_mb(read, folder, name, _UNLIMITED) for name in names)


def _mb(read, folder, name, otherwise):
    # type: (Read, str, str, float) -> float
    text = read(os.path.join(folder, name)).strip()
    return int(text) / MB if text.isdigit() and int(text) < _NO_LIMIT_FROM else otherwise
