#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _cuda_cudnn
short_description: Copy cuDNN into a CUDA toolkit that has none
description:
  - Adds the headers and the shared libraries, and leaves the loader and the package database alone. Needs root.
  - This module is internal to the C(cuda) role, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
extends_documentation_fragment: [edgebuild.fleet.attributes]
options:
  toolkit:
    description: The toolkit's folder.
    type: path
    required: true
  archives:
    description: NVIDIA's tar archive, or its C(.deb) packages, on the host. In check mode they need not exist yet.
    type: list
    elements: path
    required: true
"""

EXAMPLES = """
- name: Give CUDA 7.0 its cuDNN
  edgebuild.fleet._cuda_cudnn:
    toolkit: /usr/local/cuda-7.0
    archives: [/srv/cudnn-7.0-linux-ARMv7-v4.0-prod.tgz]
  become: true
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.board import system, toolkits
from ..module_utils.board.dpkg import Packages
from ..module_utils.board.facts import open_tree
from ..module_utils.cuda import cudnn
from ..module_utils.errors import exit_with

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def provide(module):
    # type: (Any) -> Dict[str, Any]
    tree, toolkit = open_tree(module), module.params["toolkit"]
    changed = toolkits.cudnn_inside(tree, toolkit) is None
    if changed and not module.check_mode:
        cudnn.install(module.params["archives"], toolkit, system.architecture(tree, Packages(tree)))
    return {"changed": changed}


def main():
    # type: () -> None
    options = {
        "toolkit": {"type": "path", "required": True},
        "archives": {"type": "list", "elements": "path", "required": True},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), provide)


if __name__ == "__main__":
    main()
