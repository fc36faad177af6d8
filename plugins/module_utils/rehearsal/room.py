"""Sets the build's size against the builder's memory and disk. Sizes that were measured elsewhere only warn."""

from __future__ import absolute_import, division, print_function

import os

from ..errors import FleetError
from ..governor.forecast import plain_peak_mb
from ..sizes import MB, format_size

MYPY = False
if MYPY:
    from typing import Dict, List, Optional  # noqa: F401

    from ..governor.model import Curve  # noqa: F401
    from .findings import Findings  # noqa: F401
    from .graph import Graph  # noqa: F401

# The objects, and the archives or programs that hold them once more.
_COPIES = 2
_LEAST_OBJECTS = 3
_TEMPORARY_MB = 100


def oversized(curves, capacity_mb):
    # type: (Dict[str, Curve], float) -> List[str]
    """The largest first."""
    units = [unit for unit in curves if plain_peak_mb(curves[unit]) > capacity_mb or not curves[unit].complete]
    return sorted(units, key=lambda unit: -plain_peak_mb(curves[unit]))


def check_memory(findings, curves, tried, capacity_mb, is_limited):
    # type: (Findings, Dict[str, Curve], List[str], float, bool) -> None
    """The governor has judged the units that were `tried`."""
    if not curves:
        return findings.untried("Whether the largest unit fits in memory, since there is no memory profile yet.")
    unit = max(curves, key=lambda one: max(curves[one].mb))
    sizes = (unit, format_size(max(curves[unit].mb)), format_size(capacity_mb))
    if max(curves[unit].mb) <= capacity_mb:
        return findings.proved("The largest unit that the profile knows, %s, takes %s of the %s here." % sizes)
    if unit not in tried:
        remedy = "Raise build_memory_limit, or remove it so that swap can help." if is_limited else "Raise swap_size."
        findings.found(FleetError("%s took %s when it last ran, and there are %s for it." % sizes, remedy), False)
    return None


def check_disk(findings, graph):
    # type: (Findings, Graph) -> None
    paths = [graph.path_of(action) for action in graph.compiles]
    sizes = [os.path.getsize(path) for path in paths if os.path.isfile(path)]
    if len(sizes) < min(_LEAST_OBJECTS, len(paths)) or not sizes:
        return findings.untried("The graph's size against the disk, since too few objects exist yet.")
    needed_mb, free_mb = (_COPIES * len(paths) / len(sizes) - 1) * sum(sizes) / MB, _free_mb(graph.folder) or 0
    said = "Going by %d of its %d objects, the build needs about %s of disk, and %s is free." % (
        (len(sizes), len(paths), format_size(max(needed_mb, 1)), format_size(free_mb))
    )
    if needed_mb <= free_mb:
        return findings.proved(said)
    return findings.found(FleetError(said, "Free some space, or set build_dir to a folder on a larger disk."), False)


def check_temporary(findings, folder):
    # type: (Findings, str) -> None
    """Many a tool falls back on /tmp, so this is never sure."""
    free_mb = _free_mb(folder) if os.access(folder, os.W_OK) else None
    if free_mb is None or free_mb < _TEMPORARY_MB:
        state = "cannot be written" if free_mb is None else "has only %s free" % format_size(free_mb)
        cause = "The folder for temporary files, %s, %s." % (folder, state)
        findings.found(FleetError(cause, "Make room there, or take TMPDIR out of the recipe's `environment`."), False)


def _free_mb(folder):
    # type: (str) -> Optional[float]
    disk = os.statvfs(folder)
    return disk.f_bavail * disk.f_frsize / MB if disk.f_blocks else float(1 << 30)
