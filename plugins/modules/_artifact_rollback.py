#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Returns the results of those `names`, or the one that was installed last, to their previous versions."""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.artifacts.usage import switch_command
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.install import links, prefixes
from ..module_utils.records import DamagedFile

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def roll_back(module):
    # type: (Any) -> Dict[str, Any]
    root, names = module.params["dir"], module.params["names"]
    installed = links.installed_in(root)
    for name in set(names) - set(installed):
        raise FleetError("%s is not installed in %s, which has: %s." % (name, root, ", ".join(installed) or "nothing"))
    changed, lines = False, [] if installed else ["Nothing is installed in %s" % root]
    for name in names or installed[-1:]:
        previous = links.target_of(os.path.join(root, name), links.PREVIOUS)
        if previous:
            require_whole(os.path.join(root, name), previous)
        if previous and not module.check_mode:
            links.roll_back(os.path.join(root, name))
        lines.append("%s is back at %s" % (name, previous) if previous else "%s has no previous version" % name)
        changed |= bool(previous)
    return {"changed": changed, "lines": lines}


def require_whole(folder, version):
    # type: (str, str) -> None
    try:
        prefixes.verified_tree(os.path.join(folder, version))
    except DamagedFile as error:
        raise FleetError(
            error.cause,
            "Nothing was rolled back. Run build.yml with the recipe as it was then, which repairs that version. "
            "To use it as it is, run on the host: " + switch_command(folder, version),
        )


def main():
    # type: () -> None
    options = {"dir": {"type": "path", "required": True}, "names": {"type": "list", "elements": "str", "default": []}}
    exit_with(AnsibleModule(options, supports_check_mode=True), roll_back)


if __name__ == "__main__":
    main()
