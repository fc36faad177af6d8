#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds places for a job's files (reserved), starts or joins it (started), or reads how it went (ended).

`listed` tells what it has of a source folder. `files` has the checksums of those on offer, and to start,
what `reserved` returned for them.
"""

from __future__ import absolute_import, division, print_function

from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.governor import runs, task
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.jobs import starting, status

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def conclude(order, state):
    # type: (Dict[str, Any], StateDir) -> Dict[str, Any]
    run = runs.wait(state, 0)
    if not run:
        raise FleetError("%s holds no job." % state.path, "Run the same command again.", interrupted=True)
    if run["digest"] not in (None, order["digest"]):
        raise runs.taken_by_another(state)
    summary = dict(status.describe(state, run), **status.history_of(state, run))
    try:
        return dict(task.conclude(run, state), summary=summary)
    except FleetError as error:
        raise FleetError(error.cause, error.remedy, summary=summary, **error.details)


def converge(module):
    # type: (Any) -> Dict[str, Any]
    order, files = module.params["job"], module.params["files"]
    state = StateDir(order["state_dir"])
    try:
        if module.params["state"] == "listed":
            return {"changed": False, "held": starting.held_files(order)}
        if module.params["state"] == "reserved":
            return {"changed": False, "files": starting.reserve_files(order, files, module.check_mode)}
        if module.params["state"] == "ended":
            return conclude(order, state)
        if module.check_mode:
            return {"changed": not starting.is_running(order) and starting.would_change(order), "running": False}
        running = starting.start(order, files, module.warn)
        return {"changed": running, "running": running}
    except EnvironmentError as error:
        raise task.unwritable(state, error)


def main():
    # type: () -> None
    options = {
        "job": {"type": "dict", "required": True},
        "state": {"type": "str", "choices": ["listed", "reserved", "started", "ended"], "required": True},
        "files": {"type": "dict", "default": {}},
    }
    exit_with(DiscreetModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
