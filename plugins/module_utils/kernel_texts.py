"""What the kernel's files on memory, swap and CPUs mean, from Linux 3.10 on. Pure."""

from __future__ import absolute_import, division, print_function

import re

MYPY = False
if MYPY:
    from typing import Callable, Dict, Set  # noqa: F401

_CPUS = "/sys/devices/system/cpu"


def is_zram(path):
    # type: (str) -> bool
    """Android's kernels have /dev/block/zram0, and one set up in an initramfs is listed as /zram0."""
    return bool(re.match(r"(/dev)?(/block)?/zram\d+$", path))


def sizes_mb(text):
    # type: (str) -> Dict[str, float]
    """The sizes in /proc/meminfo, or in a process's status."""
    return {name: int(kb) / 1024 for name, kb in re.findall(r"(?m)^(\S+):\s*(\d+) kB", text)}


def available_mb(meminfo):
    # type: (Dict[str, float]) -> float
    """Before Linux 3.14 there is no MemAvailable. Part of the page cache is in use, so most of it counts."""
    reclaimable = sum(meminfo.get(name, 0) for name in ("Active(file)", "Inactive(file)", "SReclaimable"))
    return meminfo.get("MemAvailable", meminfo["MemFree"] + 0.8 * reclaimable)


def usable_cpus(read):
    # type: (Callable[[str], str]) -> Set[int]
    """Only a TK1's cpuquiet wakes an offline core under load. One that nvpmodel has switched off stays off."""
    wakes = read(_CPUS + "/cpuquiet/tegra_cpuquiet/enable").strip() == "1" and not read("/etc/nvpmodel.conf")
    return cpu_set(read(_CPUS + ("/present" if wakes else "/online")))


def cpu_set(ranges):
    # type: (str) -> Set[int]
    """The CPUs in a list such as 0,3-5."""
    spans = re.findall(r"(\d+)(?:-(\d+))?", ranges)
    return {cpu for first, last in spans for cpu in range(int(first), int(last or first) + 1)}
