"""What a job is doing, or how it ended."""

from __future__ import absolute_import, division, print_function

import heapq
import os
from collections import deque

from ..credentials import without_credentials
from ..files import read_lines, read_text
from ..governor import profile

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    from ..governor.state_dir import StateDir  # noqa: F401

# The digest of a job that is only a rehearsal. Like a helper's, it gives way to any other.
REHEARSAL = "share-rehearsal-"
_HEAVIEST = 10
_EXCERPT_LINES, _EXCERPT_WIDTH = 25, 300
_OF_ITS_END = ("outcome", "cause", "remedy", "diagnosis", "step", "elapsed_s", "peak_memory_mb")


def describe(state, run):
    # type: (StateDir, Dict[str, Any]) -> Dict[str, Any]
    end = run["end"] or {"outcome": "running" if run["alive"] else "interrupted"}
    job = {key: end[key] for key in _OF_ITS_END if key in end}
    if "cause" in job:  # The journal of an earlier release may hold a URL's password.
        job["cause"] = without_credentials(job["cause"])
    if job.get("diagnosis"):
        job["diagnosis"]["evidence"] = [without_credentials(line) for line in job["diagnosis"]["evidence"]]
    job.update(rehearsal=run["rehearsal"], only_rehearses=(run["digest"] or "").startswith(REHEARSAL))
    return dict(job, name=state.name, progress=run["progress"], log=state.log)


def history_of(state, run):
    # type: (StateDir, Dict[str, Any]) -> Dict[str, Any]
    curves = profile.loads(read_text(state.profile)).curves
    heaviest = heapq.nlargest(_HEAVIEST, curves, key=lambda unit: max(curves[unit].mb))
    return {
        "timeline": (run["end"] or {}).get("timeline", []),
        "excerpt": _last_lines(state.log) if (run["end"] or {}).get("outcome") == "failed" else [],
        "passes": run["passes"],
        "evictions": run["evictions"],
        "heaviest": [{"unit": unit, "mb": int(max(curves[unit].mb)), "cpu_s": curves[unit].cpu_s} for unit in heaviest],
    }


def _last_lines(log):
    # type: (str) -> List[str]
    lines = deque(read_lines(log) if os.path.exists(log) else [], _EXCERPT_LINES)
    return [without_credentials(line).rstrip()[:_EXCERPT_WIDTH] for line in lines]
