#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _job_status
short_description: Read what a host's jobs are doing, and what is installed
description:
  - Changes nothing.
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  state_dirs:
    description: A glob for the jobs' folders.
    type: path
    required: true
  artifacts_dir:
    description: The folder that holds every result.
    type: path
  history:
    description: Also return each job's timeline, decisions and heaviest units.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Look at the jobs
  edgebuild.fleet._job_status:
    state_dirs: ~/edgebuild/runs/*
"""

RETURN = """
jobs:
  description: Each job's C(name), C(outcome), C(progress) and C(log), the latest last.
  returned: success
  type: list
  elements: dict
installed:
  description: Each result's current version.
  returned: success
  type: dict
"""

import heapq
import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.credentials import without_credentials
from ..module_utils.errors import exit_with
from ..module_utils.files import expand, read_text
from ..module_utils.governor import profile, runs
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.install import links

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

_HEAVIEST = 10


def describe(state, run):
    # type: (StateDir, Dict[str, Any]) -> Dict[str, Any]
    end = run["end"] or {"outcome": "running" if run["alive"] else "interrupted"}
    job = {
        key: end[key]
        for key in ("outcome", "cause", "remedy", "diagnosis", "elapsed_s", "peak_memory_mb")
        if key in end
    }
    if "cause" in job:  # The journal of an earlier release may hold a URL's password.
        job["cause"] = without_credentials(job["cause"])
    if job.get("diagnosis"):
        job["diagnosis"]["evidence"] = [without_credentials(line) for line in job["diagnosis"]["evidence"]]
    return dict(job, name=state.name, progress=run["progress"], log=state.log)


def history_of(state, run):
    # type: (StateDir, Dict[str, Any]) -> Dict[str, Any]
    curves = profile.loads(read_text(state.profile)).curves
    heaviest = heapq.nlargest(_HEAVIEST, curves, key=lambda unit: max(curves[unit].mb))
    return {
        "timeline": (run["end"] or {}).get("timeline", []),
        "passes": run["passes"],
        "evictions": run["evictions"],
        "heaviest": [{"unit": unit, "mb": int(max(curves[unit].mb)), "cpu_s": curves[unit].cpu_s} for unit in heaviest],
    }


def read(module):
    # type: (Any) -> Dict[str, Any]
    found = expand(*os.path.split(module.params["state_dirs"]))
    states = [state for state in map(StateDir, found) if os.path.exists(state.journal)]
    jobs = [
        dict(describe(state, run), **(history_of(state, run) if module.params["history"] else {}))
        for state in sorted(states, key=lambda state: os.path.getmtime(state.journal))
        for run in [runs.look(state)]
        if run
    ]
    root = module.params["artifacts_dir"] or ""
    installed = {name: links.target_of(os.path.join(root, name), links.CURRENT) for name in links.installed_in(root)}
    return {"changed": False, "jobs": jobs, "installed": installed}


def main():
    # type: () -> None
    options = {
        "state_dirs": {"type": "path", "required": True},
        "artifacts_dir": {"type": "path"},
        "history": {"type": "bool", "default": False},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), read)


if __name__ == "__main__":
    main()
