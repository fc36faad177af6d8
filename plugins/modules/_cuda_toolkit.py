#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _cuda_toolkit
short_description: Find a CUDA toolkit, or install one for compiling only
description:
  - Part of the C(cuda) role, which is the supported way to use it.
  - Installs into C(/usr/local/cuda-X.Y), and leaves C(/usr/local/cuda), the loader and the package database alone.
  - Needs root only to install. Check mode tells whether that is due.
notes:
  - This module is internal to the C(cuda) role, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  version:
    description: The toolkit's version. Empty means the host's default toolkit.
    type: raw
    default: ""
  archive:
    description:
      - A tar archive or C(.deb) on the host, to install from when that version is missing.
      - In check mode it need not exist yet. Without it, a missing toolkit is a failure.
    type: path
"""

EXAMPLES = """
- name: Install CUDA 7.0 beside the board's own toolkit
  edgebuild.fleet._cuda_toolkit:
    version: "7.0"
    archive: /srv/cuda-repo-l4t-7-0-local_7.0-76_armhf.deb
  become: true
"""

RETURN = """
path:
  description: The toolkit's folder.
  returned: success
  type: str
lease:
  description: What a job locks to hold this toolkit.
  returned: success
  type: str
"""

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.board import system, toolkits
from ..module_utils.board.dpkg import Packages
from ..module_utils.board.facts import open_tree
from ..module_utils.cuda import unpack
from ..module_utils.cuda.choice import destination, find_toolkit, is_default, missing_toolkit, wanted_version
from ..module_utils.cuda.record import LINK, lease_for
from ..module_utils.errors import exit_with

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def provide(module):
    # type: (Any) -> Dict[str, Any]
    version, archive = wanted_version(module.params["version"]), module.params["archive"]
    tree = open_tree(module)
    packages = Packages(tree)
    board = toolkits.cuda(tree, packages)
    installs = bool(version and archive and not find_toolkit(board, version))
    if installs and module.check_mode:
        path = destination(version)
        return {"changed": True, "path": path, "lease": lease_for(path)}
    if installs:
        unpack.install(archive, version, system.architecture(tree, packages))
        board = toolkits.cuda(tree, packages)

    toolkit = find_toolkit(board, version)
    if toolkit is None:
        raise missing_toolkit(board, version)
    path = toolkit["path"]
    if not toolkits.before_swap(tree).exists(os.path.join(path, "bin/nvcc")):
        module.warn("%s has no bin/nvcc, so it cannot compile. Install the rest of that toolkit." % path)
    return {"changed": installs, "path": path, "lease": LINK if is_default(board, toolkit) else lease_for(path)}


def main():
    # type: () -> None
    options = {"version": {"type": "raw", "default": ""}, "archive": {"type": "path"}}
    exit_with(AnsibleModule(options, supports_check_mode=True), provide)


if __name__ == "__main__":
    main()
