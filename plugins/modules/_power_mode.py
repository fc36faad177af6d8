#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _power_mode
short_description: Give a Jetson its fastest power mode and clocks for the length of a build
description:
  - The setting is temporary, so neither making nor undoing it is reported as a change.
  - Check mode needs no root, and tells whether there is anything to do.
notes:
  - This module is internal to the C(power) role, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  state:
    description:
      - V(fastest) records the present mode and clocks and raises them.
      - V(restored) puts them back, unless a job holds the lease.
    type: str
    choices: [fastest, restored]
    required: true
  jobs:
    description: A folder of jobs' state folders. Nothing is restored while one of them runs.
    type: path
  grace_seconds:
    description:
      - With this, O(state=fastest) leaves a guard, and a lease at C(/run/edgebuild-power/lease-power) for jobs to hold.
      - The guard restores when the last job lets go of the lease, when none has taken it in this time, and at boot.
    type: int
"""

EXAMPLES = """
- name: Compile at full speed
  edgebuild.fleet._power_mode:
    state: fastest
  become: true
"""

RETURN = """
needs_root:
  description: Whether there was anything to do.
  returned: success
  type: bool
"""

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
