#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads what the jobs in a build_dir are doing, or stops them. With `copies_of`, those in these hosts' copies."""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.copies.entries import Folders
from ..module_utils.copies.keeping import copies_in
from ..module_utils.errors import exit_with
from ..module_utils.files import expand
from ..module_utils.governor import runs
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.jobs.status import describe

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def visit(module):
    # type: (Any) -> Dict[str, Any]
    if module.params["copies_of"] is None:
        return _visit(module, module.params["build_dir"])
    copies = copies_in(module.params["build_dir"], module.params["copies_of"])
    found = [dict(_visit(module, Folders(folder).build), host=copies[folder]) for folder in sorted(copies)]
    return {"changed": any(one["changed"] for one in found), "copies": found}


def _visit(module, build_dir):
    # type: (Any, str) -> Dict[str, Any]
    found = map(StateDir, expand(build_dir, "runs/*"))
    states = [state for state in found if os.path.exists(state.journal)]
    states.sort(key=lambda state: os.stat(state.journal).st_mtime)
    if module.params["stop"]:
        stopped = [state.name for state in states if (state.is_alive() if module.check_mode else runs.stop(state))]
        return {"changed": bool(stopped), "stopped": stopped, "outcome": {"duty": "stop" if stopped else ""}}
    jobs = [describe(state, run) for state in states for run in [runs.look(state)] if run]
    return {"changed": False, "outcome": {"jobs": jobs}}


def main():
    # type: () -> None
    options = {
        "build_dir": {"type": "path", "required": True},
        "copies_of": {"type": "list", "elements": "str"},
        "stop": {"type": "bool", "default": False},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), visit)


if __name__ == "__main__":
    main()
