#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _build_space
short_description: Delete what builds have put into a build_dir
description:
  - Only what a ledger, another record or a pinned checksum proves to be ours goes. The swap file stays.
  - It refuses while a job is running there.
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  path:
    description: The C(build_dir).
    type: path
    required: true
  pins:
    description: The checksums of the collection's downloads. The action gives them.
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: Free the space
  edgebuild.fleet._build_space:
    path: ~/edgebuild
"""

RETURN = """
deleted:
  description: The files and folders that went, or would go. Of a folder that ends in C(/...), all but RV(left).
  returned: success
  type: list
  elements: str
left:
  description: What stays in the folders that builds use.
  returned: success
  type: list
  elements: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils import cleaning
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.paths import raw

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401


def readable(paths):
    # type: (List[str]) -> List[str]
    return [raw(path).decode("utf-8", "replace") for path in paths]


def clean(module):
    # type: (Any) -> Dict[str, Any]
    try:
        plan = cleaning.Plan(module.params["path"], set(module.params["pins"]))
        if not module.check_mode:
            plan.carry_out()
    except EnvironmentError as error:
        raise FleetError("Cannot clean %s: %s." % (module.params["path"], error), "Correct that, and run this again.")
    return {"changed": bool(plan.deleted), "deleted": readable(plan.deleted), "left": readable(plan.left)}


def main():
    # type: () -> None
    options = {"path": {"type": "path", "required": True}, "pins": {"type": "list", "elements": "str", "default": []}}
    exit_with(AnsibleModule(options, supports_check_mode=True), clean)


if __name__ == "__main__":
    main()
