#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Swaps /usr/local/cuda under a guard, or restores it unless a job holds the lease.

The swap is temporary, so neither is reported as a change. Check mode needs no root, and tells whether it `needs_root`.
"""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.board.toolkits import before_swap
from ..module_utils.board.tree import Tree
from ..module_utils.cuda import lease, swap
from ..module_utils.cuda.guard import SUBJECT
from ..module_utils.cuda.record import LINK, RUN_DIR, in_force
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.files import expand
from ..module_utils.guard.guard import Guard
from ..module_utils.guard.locks import is_locked

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def converge(module):
    # type: (Any) -> Dict[str, Any]
    toolkit, grace_seconds = module.params["toolkit"], module.params["grace_seconds"]
    if grace_seconds < 1:
        raise FleetError("cuda_grace_seconds: %d leaves a job no time to start." % grace_seconds, "Set 1 or more.")
    restores = module.params["state"] == "restored"
    original = before_swap(Tree())
    resolved = None if restores else original.resolve(toolkit)
    swaps = not restores and (resolved is None or resolved != original.resolve(LINK))
    record = in_force()
    if "damaged" in record:
        module.warn(record["damaged"])
    # Told without root, which a build on the default toolkit may not have.
    if record and not restores and not swaps and any(map(is_locked, expand(RUN_DIR, "lease-*"))):
        raise lease.busy()
    result = {"changed": False, "needs_root": swaps or bool(record), "held": False}
    if module.check_mode or not result["needs_root"]:
        return result

    if os.geteuid() != 0:
        raise FleetError("Changing %s needs root." % LINK, "Run the task with become.")
    guard = Guard(SUBJECT, module.warn)
    if restores:
        result["held"] = not swap.give_back(guard)
    elif not swaps:
        swap.give_back_or_fail(guard)
    elif resolved is None or not os.path.isdir(resolved):
        raise FleetError("There is no toolkit at %s." % toolkit, "Run the cuda role first, which finds or installs it.")
    else:
        swap.take(guard, resolved, grace_seconds)
    return result


def main():
    # type: () -> None
    options = {
        "state": {"type": "str", "choices": ["swapped", "restored"], "required": True},
        "toolkit": {"type": "path"},
        "grace_seconds": {"type": "int", "default": 300},
    }
    module = AnsibleModule(options, required_if=[("state", "swapped", ["toolkit"])], supports_check_mode=True)
    exit_with(module, converge)


if __name__ == "__main__":
    main()
