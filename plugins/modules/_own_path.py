#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _own_path
short_description: Make or delete a path, never at the cost of what somebody else put there
description:
  - What it makes is entered in C(.edgebuild-made) beside it, and it deletes only what is entered there.
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.3.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  path:
    description: The file or folder.
    type: path
    required: true
  state:
    description:
      - V(empty) gives an empty folder, and refuses what is not ours.
      - V(absent) deletes it if it is ours.
      - V(reserved) finds a name for a file that is about to be copied. That is O(path), unless another file is there.
    type: str
    choices: [empty, absent, reserved]
    required: true
  sha256:
    description: Of the file to reserve a name for.
    type: str
"""

EXAMPLES = """
- name: Free an archive's space
  edgebuild.fleet._own_path:
    path: ~/edgebuild/downloads/bazel-0.4.4-dist.zip
    state: absent
"""

RETURN = """
path:
  description: The path, or the one that was reserved in its place.
  returned: success
  type: str
present:
  description: Whether the file is there already.
  returned: with O(state=reserved)
  type: bool
"""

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
