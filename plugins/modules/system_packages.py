#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Install the packages that are missing, and disturb nothing else."""

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: system_packages
short_description: Install missing apt packages without endangering the board
description:
  - Needs only C(apt-get), not its Python bindings. Waits for a held lock, and refreshes the indexes only when an
    install fails without that. A dead repository matters only if a package comes from it.
  - Refuses an install that would upgrade an C(nvidia-l4t-*) package, or remove any package.
  - Every alternative, such as the default C(java), keeps its target. One that a new package would have taken over
    is left in manual mode.
  - Root is needed only to install. Check mode does without.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  names:
    description: The packages. A virtual one counts as installed when a provider is. Installed ones are not upgraded.
    type: list
    elements: str
    required: true
  repository:
    description: A folder with packages and their index, C(Packages). apt then uses no other source.
    type: path
    version_added: 0.2.0
  lock_timeout:
    description: Seconds to wait for another program to release apt's lock.
    type: int
    default: 1800
  proxy:
    description: Proxy variables for the programs that it runs.
    type: dict
    default: {}
    version_added: 0.3.0
"""

EXAMPLES = """
- name: Install a compiler
  edgebuild.fleet.system_packages:
    names: [g++, unzip]
  become: true
"""

RETURN = """
missing:
  description: Those of O(names) that were not installed when the task began.
  returned: success
  type: list
  elements: str
"""

import os

from ..module_utils import apt
from ..module_utils.discreet import DiscreetModule, use_proxy
from ..module_utils.errors import FleetError, exit_with

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple  # noqa: F401


def install_missing(module):
    # type: (Any) -> Dict[str, Any]
    use_proxy(module.params["proxy"])
    sources = apt.only_from(module.params["repository"], module.tmpdir) if module.params["repository"] else []

    def run(argv):
        # type: (List[str]) -> Tuple[int, str]
        status, output, errors = module.run_command(
            argv + sources if argv[0] == "apt-get" else argv,
            environ_update=apt.ENVIRONMENT,
            path_prefix="/usr/sbin:/sbin",
            expand_user_and_vars=False,
        )
        return status, (output + errors if argv[0] == "apt-get" else output)

    names = apt.clean_names(module.params["names"])
    if not names:
        return {"changed": False, "missing": []}
    if not module.get_bin_path("apt-get"):
        raise FleetError(
            "This host has no apt, so these packages can be neither checked nor installed: %s." % ", ".join(names),
            "Install their equivalents yourself, and set packages_manage to false for this host.",
        )
    manager = apt.Apt(run, module.params["lock_timeout"])
    missing = manager.missing(names)
    if missing and not module.check_mode:
        if os.geteuid() != 0:
            raise FleetError("Installing %s needs root." % ", ".join(missing), "Run the task with become: true.")
        manager.install(missing)
    return {"changed": bool(missing), "missing": missing}


def main():
    # type: () -> None
    argument_spec = {
        "names": {"type": "list", "elements": "str", "required": True},
        "repository": {"type": "path"},
        "lock_timeout": {"type": "int", "default": 1800},
        "proxy": {"type": "dict", "default": {}},
    }
    exit_with(DiscreetModule(argument_spec=argument_spec, supports_check_mode=True), install_missing)


if __name__ == "__main__":
    main()
