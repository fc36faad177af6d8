#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _job
short_description: Start a detached job of several steps, or read how it ended
description:
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.3.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  job:
    description: The job, as the plan has it.
    type: dict
    required: true
  state:
    description:
      - V(reserved) finds a place for each file that the job needs, and V(started) starts or joins the job.
      - V(ended) reads a job that is over, and fails if it did.
    type: str
    choices: [reserved, started, ended]
    required: true
  files:
    description: The checksums of the files on offer. To start, what V(reserved) returned for them.
    type: dict
    default: {}
"""

EXAMPLES = """
- name: Start the job
  edgebuild.fleet._job:
    job: "{{ job }}"
    state: started
"""

RETURN = ""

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
        "state": {"type": "str", "choices": ["reserved", "started", "ended"], "required": True},
        "files": {"type": "dict", "default": {}},
    }
    exit_with(DiscreetModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
