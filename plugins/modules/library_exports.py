#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: library_exports
short_description: Check that a shared library exports some symbols
description:
  - Fails with the symbols that a linker would not find, why each is missing, and what to change.
  - For the reason it looks into the library, the static archives beside it and Bazel's objects in C(_objs).
  - It only reads the files, so they may be for another processor, and the host needs no binutils.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  path:
    description: The shared library.
    type: path
    required: true
  symbols:
    description: C names, mangled names, or C++ names without parameters, such as C(DeepSpeech::Model::~Model).
    type: list
    elements: str
    required: true
"""

EXAMPLES = """
- name: Check the library before linking to it
  edgebuild.fleet.library_exports:
    path: /srv/tensorflow/bazel-bin/native_client/libdeepspeech.so
    symbols: [DS_CreateModel, DS_SpeechToText]
"""

RETURN = """
missing:
  description: The symbols that are not exported.
  returned: when the library can be read
  type: list
  elements: str
diagnosis:
  description: The C(kind) C(undefined_symbol_link), with C(memory), C(evidence) and C(remedy).
  returned: when symbols are missing
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.errors import exit_with
from ..module_utils.library_files import require_exports

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def check(module):
    # type: (Any) -> Dict[str, Any]
    require_exports(module.params["path"], [name.strip() for name in module.params["symbols"]])
    return {"changed": False, "missing": []}


def main():
    # type: () -> None
    options = {
        "path": {"type": "path", "required": True},
        "symbols": {"type": "list", "elements": "str", "required": True},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), check)


if __name__ == "__main__":
    main()
