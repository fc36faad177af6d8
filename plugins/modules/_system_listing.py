#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lists what a board's copy is to hold, with the `paths` that are taken whole. Changes nothing.

With `wanted` paths, it only tells which of them the copy would lack, and what stands against adding the `packages`.
"""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils import apt, programs
from ..module_utils.copies import entries, listing
from ..module_utils.errors import exit_with

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def read(module):
    # type: (Any) -> Dict[str, Any]
    paths, wanted = module.params["paths"], module.params["wanted"]
    if wanted is None:
        return {"changed": False, "listing": entries.packed(listing.list_system(paths))}
    names = apt.clean_names(module.params["packages"])
    manager = apt.Apt(lambda argv: programs.attempt(argv, variables=apt.ENVIRONMENT)[:2], 0, apt.objection_in_a_copy)
    missing = manager.missing(names) if names else []
    objection = manager.foresee(missing) if missing else None
    return {
        "changed": False,
        "left_out": listing.left_out(wanted, paths),
        "absent": [path for path in paths if not os.path.exists(path)],
        "missing": missing,
        "objection": objection and [objection.cause, objection.remedy],
        "page_size": os.sysconf("SC_PAGE_SIZE"),
    }


def main():
    # type: () -> None
    options = {
        "paths": {"type": "list", "elements": "str", "default": []},
        "wanted": {"type": "list", "elements": "str"},
        "packages": {"type": "list", "elements": "str", "default": []},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), read)


if __name__ == "__main__":
    main()
