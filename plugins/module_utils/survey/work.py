"""The builds that a host has begun."""

from __future__ import absolute_import, division, print_function

import os
import re

from ..files import expand, read_text
from ..governor import journal
from ..governor.state_dir import StateDir
from ..layout import KEY_FILE, SETTINGS, state_dirs_of, work_ledger

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def describe_work(build_dir):
    # type: (str) -> Dict[str, Dict[str, Any]]
    """For each recipe, its build key (None where that is missing or damaged), and how its latest job stands."""
    work = {}
    for folder in expand(build_dir, "work/*"):
        name, key = os.path.basename(folder), read_text(os.path.join(folder, KEY_FILE)) or ""
        if not work_ledger(folder).has(SETTINGS):
            continue
        states = [StateDir(path) for path in state_dirs_of(folder)]
        path = StateDir(os.path.join(build_dir, "runs", name + "-build")).journal
        run = (journal.read(path) if os.access(path, os.R_OK) else None) or {}
        work[name] = {
            "key": key if re.match("[0-9a-f]{64}$", key) else None,
            "running": any(one.is_alive() for one in states),
            "digest": run.get("digest"),
            "built": (run.get("end") or {}).get("outcome") == "built",
        }
    return work
