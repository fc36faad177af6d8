#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Makes a folder `empty`, makes a path `absent`, or has a name `reserved` for a file with that `sha256`.

It never does so at the cost of what somebody else put there.
"""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import FleetError, exit_with
from ..module_utils.files import make_dirs
from ..module_utils.layout import ledger_of

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def converge(module):
    # type: (Any) -> Dict[str, Any]
    path, state = os.path.abspath(module.params["path"]), module.params["state"]
    folder, name = os.path.split(path)
    ledger = ledger_of(folder)
    try:
        if state == "reserved":
            reserved = ledger.reserve(name, module.params["sha256"], module.check_mode)
            return dict(reserved, changed=not reserved["present"])
        if module.check_mode:
            return {"changed": state == "empty" or (state == "absent" and bool(ledger.deletable(name))), "path": path}
        # What only other records prove is entered before those go.
        ledger.adopt()
        if state == "absent":
            return {"changed": ledger.remove(name), "path": path}
        make_dirs(ledger.emptied(name))
        return {"changed": True, "path": path}
    except EnvironmentError as error:
        raise FleetError(
            "Cannot change %s: %s." % (path, error), "Check that this user can write there, and the space."
        )


def main():
    # type: () -> None
    options = {
        "path": {"type": "path", "required": True},
        "state": {"type": "str", "choices": ["empty", "absent", "reserved"], "required": True},
        "sha256": {"type": "str"},
    }
    module = AnsibleModule(options, required_if=[("state", "reserved", ["sha256"])], supports_check_mode=True)
    exit_with(module, converge)


if __name__ == "__main__":
    main()
