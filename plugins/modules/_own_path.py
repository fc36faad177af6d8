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
      - V(claimed) only enters the path, and V(empty) also gives an empty folder. Both refuse what is not ours.
      - V(absent) deletes it if it is ours.
      - V(reserved) finds a name for a file that is about to be copied. That is O(path), unless another file is there.
    type: str
    choices: [claimed, empty, absent, reserved]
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
from ..module_utils.files import file_sha256, make_dirs, remove_if_empty, remove_tree
from ..module_utils.layout import ledger_of

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

    from ..module_utils.ledger import Ledger  # noqa: F401


def reserve(ledger, wanted, sha256, check_mode):
    # type: (Ledger, str, str, bool) -> Dict[str, Any]
    """An equal file is used as it is, and stays whose it was."""
    for name in (wanted, "%s-%s" % (sha256[:12], wanted)):
        path = ledger.path(name)
        found = file_sha256(path) if os.path.isfile(path) and os.access(path, os.R_OK) else None
        if found == sha256:
            return {"changed": False, "path": path, "present": True}
        # Under a name that holds the checksum, other content is damage.
        is_ours = ledger.entry(name) == {"sha256": found} if name == wanted else ledger.has(name)
        if not os.path.lexists(path) or (is_ours and not os.path.islink(path)):
            if not check_mode:
                remove_tree(path)
                ledger.enter(name, {"sha256": sha256})
            return {"changed": True, "path": path, "present": False}
    raise FleetError("This collection needs %s, and did not make what is there." % path, "Move it away.")


def converge(module):
    # type: (Any) -> Dict[str, Any]
    path, state = os.path.abspath(module.params["path"]), module.params["state"]
    folder, name = os.path.split(path)
    ledger = ledger_of(folder)
    try:
        if state == "reserved":
            return reserve(ledger, name, module.params["sha256"], module.check_mode)
        if module.check_mode:
            return {"changed": state == "empty" or (state == "absent" and bool(ledger.deletable(name))), "path": path}
        # What only other records prove is entered before those go.
        ledger.adopt()
        if state == "absent":
            changed = ledger.remove(name)
            if changed and "/tmp/bazel-" in folder:
                remove_if_empty(folder)
            return {"changed": changed, "path": path}
        ledger.claim([name])
        if state == "empty":
            make_dirs(ledger.emptied(name))
        return {"changed": state == "empty", "path": path}
    except EnvironmentError as error:
        raise FleetError(
            "Cannot change %s: %s." % (path, error), "Check that this user can write there, and the space."
        )


def main():
    # type: () -> None
    options = {
        "path": {"type": "path", "required": True},
        "state": {"type": "str", "choices": ["claimed", "empty", "absent", "reserved"], "required": True},
        "sha256": {"type": "str"},
    }
    module = AnsibleModule(options, required_if=[("state", "reserved", ["sha256"])], supports_check_mode=True)
    exit_with(module, converge)


if __name__ == "__main__":
    main()
