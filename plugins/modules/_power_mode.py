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
    description: V(fastest) records the present mode and clocks and raises them. V(restored) puts them back.
    type: str
    choices: [fastest, restored]
    required: true
  jobs:
    description: A folder of jobs' state folders. Nothing is restored while one of them runs.
    type: path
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

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import exit_with
from ..module_utils.files import expand
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.power import switch

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def converge(module):
    # type: (Any) -> Dict[str, Any]
    if module.params["state"] == "fastest":
        needed, act = switch.has_tools(module), switch.set_fastest
    else:
        needed, act = switch.is_switched() and not _any_runs(module.params["jobs"]), switch.restore
    if needed and not module.check_mode:
        act(module)
    return {"changed": False, "needs_root": needed}


def _any_runs(jobs):
    # type: (str) -> bool
    return bool(jobs) and any(StateDir(path).is_alive() for path in expand(jobs, "*"))


def main():
    # type: () -> None
    options = {"state": {"type": "str", "choices": ["fastest", "restored"], "required": True}, "jobs": {"type": "path"}}
    exit_with(AnsibleModule(options, supports_check_mode=True), converge)


if __name__ == "__main__":
    main()
