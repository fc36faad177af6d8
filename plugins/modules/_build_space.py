#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Deletes from a build_dir what a ledger, another record or one of the checksums in `pins` proves to be ours.

It refuses while a job runs there. Of a `deleted` folder that ends in /..., all went but what is `left`.
With `copies_of`, it deletes only the copies of those hosts.
"""

from __future__ import absolute_import, division, print_function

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
    params = module.params
    try:
        plans = cleaning.clean(params["path"], set(params["pins"]), params["copies_of"], module.check_mode)
    except EnvironmentError as error:
        raise FleetError("Cannot clean %s: %s." % (module.params["path"], error), "Correct that, and run this again.")
    deleted, left = [path for plan in plans for path in plan.deleted], [path for plan in plans for path in plan.left]
    return {"changed": bool(deleted), "deleted": readable(deleted), "left": readable(left)}


def main():
    # type: () -> None
    options = {
        "path": {"type": "path", "required": True},
        "pins": {"type": "list", "elements": "str", "default": []},
        "copies_of": {"type": "list", "elements": "str"},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), clean)


if __name__ == "__main__":
    main()
