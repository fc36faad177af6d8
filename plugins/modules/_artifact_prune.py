#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Removes the prefixes at `paths`, or only tells which of them are in use."""

from __future__ import absolute_import, division, print_function

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import FleetError, exit_with
from ..module_utils.install import pruning

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def prune(module):
    # type: (Any) -> Dict[str, Any]
    paths = module.params["paths"]
    if module.params["only_looks"]:
        return dict(pruning.in_use(paths), changed=False)
    try:
        left = pruning.remove(paths, module.check_mode)
    except EnvironmentError as error:
        raise FleetError("Cannot remove an old version: %s." % error, "Correct that, and run this again.")
    return {"changed": len(left) < len(paths), "left": left}


def main():
    # type: () -> None
    options = {"paths": {"type": "list", "elements": "str"}, "only_looks": {"type": "bool", "default": False}}
    exit_with(AnsibleModule(options, supports_check_mode=True), prune)


if __name__ == "__main__":
    main()
