"""Cores, memory and swap."""

from __future__ import absolute_import, division, print_function

import re

from ..kernel_texts import is_zram, usable_cpus
from ..mounts import unescape
from .tree import Tree  # noqa: F401

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple  # noqa: F401


def cores(tree):
    # type: (Tree) -> Optional[int]
    return len(usable_cpus(tree.text)) or len(re.findall(r"(?m)^processor\s*:", tree.text("/proc/cpuinfo"))) or None


def memory_mb(tree):
    # type: (Tree) -> Optional[int]
    match = re.search(r"^MemTotal:\s*(\d+)", tree.text("/proc/meminfo"), re.MULTILINE)
    return int(match.group(1)) // 1024 if match else None


def swap(tree):
    # type: (Tree) -> Dict[str, Any]
    """zram is kept apart because it lives in the RAM that it is meant to relieve."""
    disk, zram_kb = [], 0  # type: Tuple[List[Tuple[str, int]], int]
    for path, size in re.findall(r"^(/.*?)\s+(?:file|partition)\s+(\d+)", tree.text("/proc/swaps"), re.MULTILINE):
        if is_zram(path):
            zram_kb += int(size)
        else:
            disk.append((unescape(path), int(size)))
    return {
        "swap_supported": tree.exists("/proc/swaps"),
        "swaps": [{"path": path, "size_mb": _nearest_mb(size_kb)} for path, size_kb in disk],
        "swap_mb": sum(_nearest_mb(size_kb) for dummy, size_kb in disk),
        "zram_mb": _nearest_mb(zram_kb),
    }


def _nearest_mb(size_kb):
    # type: (int) -> int
    """The kernel leaves out the header's page, and an 8192 MB file should not read as 8191."""
    return (size_kb + 512) // 1024
