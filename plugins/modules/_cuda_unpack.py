#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Unpacks `archives` as the CUDA toolkit of that `version`, or as the cuDNN of the toolkit at `path`. Needs root.

It leaves /usr/local/cuda, the loader and the package database alone.
"""

from __future__ import absolute_import, division, print_function

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.board import system, toolkits
from ..module_utils.board.dpkg import Packages
from ..module_utils.board.facts import open_tree
from ..module_utils.cuda import cudnn, unpack
from ..module_utils.cuda.choice import find_toolkit
from ..module_utils.errors import exit_with

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def provide(module):
    # type: (Any) -> Dict[str, Any]
    tree, params = open_tree(module), module.params
    architecture = system.architecture(tree, Packages(tree))
    if params["kind"] == "cudnn" and toolkits.cudnn_inside(tree, params["path"]) is None:
        cudnn.install(params["archives"], params["path"], architecture)
    elif params["kind"] == "toolkit" and not find_toolkit(toolkits.cuda(tree, Packages(tree)), params["version"]):
        unpack.install(params["archives"][0], params["version"], architecture)
    else:
        return {"changed": False}
    return {"changed": True}


def main():
    # type: () -> None
    options = {
        "kind": {"type": "str", "choices": ["toolkit", "cudnn"], "required": True},
        "version": {"type": "str", "required": True},
        "path": {"type": "path", "required": True},
        "archives": {"type": "list", "elements": "path", "required": True},
    }
    exit_with(AnsibleModule(options), provide)


if __name__ == "__main__":
    main()
