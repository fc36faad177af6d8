#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _cuda_link
short_description: Swap /usr/local/cuda for the length of a build
description:
  - Part of the C(cuda) role, which is the supported way to use it.
  - Leaves a guard that restores the original when the last job lets go of the lease, and at boot.
  - The swap is temporary, so neither taking nor restoring it is reported as a change.
  - Check mode needs no root, and tells whether there is anything to do.
notes:
  - This module is internal to the C(cuda) role, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  state:
    description:
      - V(swapped) makes the link lead to O(toolkit), and renews the grace time if it already does.
        It fails while a job holds another toolkit, be it the default one.
      - V(restored) puts the original back, unless a job holds the lease.
    type: str
    choices: [swapped, restored]
    required: true
  toolkit:
    description: The toolkit's folder. Required for O(state=swapped).
    type: path
  grace_seconds:
    description: How long the guard waits for a job to take the lease.
    type: int
    default: 300
"""

EXAMPLES = """
- name: Compile with CUDA 7.0
  edgebuild.fleet._cuda_link:
    state: swapped
    toolkit: /usr/local/cuda-7.0
  become: true
"""

RETURN = """
needs_root:
  description: Whether there was anything to do.
  returned: success
  type: bool
held:
  description: Whether the swap stays because a job holds its lease.
  returned: success
  type: bool
"""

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
