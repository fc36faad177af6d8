#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: artifact_check
short_description: Check that a wheel or a shared library would work on this host
description:
  - Compares the architecture, word size, C library, Python ABI, needed libraries and their symbol versions,
    such as those of glibc, libstdc++ and CUDA, with the host's.
  - It reads the file itself, whatever its name says, and never runs it. The host needs no binutils.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  path:
    description: A wheel, a shared library, a program, or a C(.tar.gz) of them.
    type: path
    required: true
  python:
    description: The interpreter that a wheel is to be installed for. By default the one that runs this module.
    type: path
  symbols:
    description: Names that must be exported, as for M(edgebuild.fleet.library_exports).
    type: list
    elements: str
    default: []
  library_dirs:
    description: Folders that will be on E(LD_LIBRARY_PATH).
    type: list
    elements: path
    default: []
"""

EXAMPLES = """
- name: Refuse a wheel that was built for another board
  edgebuild.fleet.artifact_check:
    path: /tmp/tensorflow-1.15.0-cp36-cp36m-linux_aarch64.whl
    python: /usr/bin/python3
"""

RETURN = """
problems:
  description: Each mismatch, with what the file needs and what the host has. The task fails unless there is none.
  returned: always
  type: list
  elements: str
"""

import os
import sys

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import FleetError, exit_with
from ..module_utils.fit import judge
from ..module_utils.fit.contents import read_contents
from ..module_utils.fit.interpreter import describe_interpreter
from ..module_utils.fit.libraries import Loader

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401


def find_problems(module, path):
    # type: (Any, str) -> List[str]
    name, symbols = os.path.basename(path), module.params["symbols"]
    contents = read_contents(path, name, module.tmpdir, exports=bool(symbols))
    if contents.tags is None and not contents.binaries:
        return ["%s is neither a wheel nor an ELF library." % name]
    loader = Loader(module, module.params["library_dirs"])
    origin = os.path.dirname(os.path.realpath(path)) if contents.tags is None else ""
    problems = judge.binary_problems([contents], loader, lambda _: True, origin)
    if contents.tags is not None:
        python = describe_interpreter(module, module.params["python"] or sys.executable)
        problems += judge.wheel_problems(name, contents, python, loader)
    return problems + judge.symbol_problems(name, contents, symbols)


def check(module):
    # type: (Any) -> Dict[str, Any]
    try:
        problems = find_problems(module, module.params["path"])
    except FleetError as error:
        problems = [error.cause]
    if problems:
        raise judge.misfit(module.params["path"], problems, "Build it on a host like this one.")
    return {"changed": False, "problems": []}


def main():
    # type: () -> None
    options = {
        "path": {"type": "path", "required": True},
        "python": {"type": "path"},
        "symbols": {"type": "list", "elements": "str", "default": []},
        "library_dirs": {"type": "list", "elements": "path", "default": []},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), check)


if __name__ == "__main__":
    main()
