#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Gives a Jetson its fastest power mode and clocks, or restores them unless one of the `jobs` runs.

With `grace_seconds`, a guard restores them by itself. Neither is reported as a change, and check mode needs no root.
"""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import FleetError, exit_with
from ..module_utils.files import expand
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.guard.guard import Guard
from ..module_utils.power import switch
from ..module_utils.power.guard import SUBJECT

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def converge(module):
    # type: (Any) -> Dict[str, Any]
    raises, grace_seconds = module.params["state"] == "fastest", module.params["grace_seconds"]
    if grace_seconds is not None and grace_seconds < 1:
        raise FleetError("grace_seconds: %d leaves a job no time to start." % grace_seconds, "Set 1 or more.")
    needed = bool(switch.find_tools()) if raises else switch.is_switched() and not _any_runs(module.params["jobs"])
    if needed and not module.check_mode:
        if os.geteuid() != 0:
            raise FleetError("Changing the power mode needs root.", "Run the task with become.")
        guard = Guard(SUBJECT, module.warn)
        if raises:
            switch.set_fastest(guard, grace_seconds, module.warn)
        else:
            switch.restore(guard)
    return {"changed": False, "needs_root": needed}


def _any_runs(jobs):
    # type: (str) -> bool
    return bool(jobs) and any(StateDir(path).is_alive() for path in expand(jobs, "*"))


def main():
    # type: () -> None
    options = {
        "state": {"type": "str", "choices": ["fastest", "restored"], "required": True},
        "jobs": {"type": "path"},
        "grace_seconds": {"type": "int"},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
