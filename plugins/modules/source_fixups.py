#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

DOCUMENTATION = """
module: source_fixups
short_description: Make named edits to a source tree
description:
  - Makes every edit or none. A file that is already right is not touched, so nothing is rebuilt because of it.
  - Fails where neither the text to find nor its replacement is there.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  root:
    description: The source tree.
    type: path
    required: true
  fixups:
    description: The edits, in order.
    type: list
    elements: dict
    required: true
    suboptions:
      name:
        description: What to call the edit in messages.
        type: str
        required: true
      files:
        description: Paths or globs in the tree, each of which must fit at least once. C(**/) is any depth of folders.
        type: list
        elements: str
        required: true
      find:
        description: The text to replace, wherever it stands.
        type: str
      replace:
        description: What to put there.
        type: str
      regex:
        description: Whether C(find) is a multi-line regular expression. It must not match its own replacement.
        type: bool
        default: false
      content:
        description: The whole text of the files, in place of C(find) and C(replace).
        type: str
"""

EXAMPLES = """
- name: Use a 32-bit toolkit's library folder
  edgebuild.fleet.source_fixups:
    root: /srv/tensorflow
    fixups:
      - name: lib64
        files: [configure]
        find: /lib64/
        replace: /lib/
"""

RETURN = """
files:
  description: The files that changed.
  returned: success
  type: list
  elements: str
"""

import os

from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import exit_with
from ..module_utils.fixups import FIXUP_SPEC, plan_edits, write_edits
from ..module_utils.ledger import Ledger

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def fix(module):
    # type: (Any) -> Dict[str, Any]
    root, fixups = module.params["root"], module.params["fixups"]
    if module.check_mode and not os.path.isdir(root):
        return {"changed": bool(fixups), "files": []}
    texts = plan_edits(root, fixups)
    if texts and not module.check_mode:
        write_edits(texts)
        folder, name = os.path.split(os.path.abspath(root))
        Ledger(folder).vouch(name)
    return {"changed": bool(texts), "files": sorted(texts)}


def main():
    # type: () -> None
    options = {
        "root": {"type": "path", "required": True},
        "fixups": {"type": "list", "elements": "dict", "required": True, "options": FIXUP_SPEC},
    }
    exit_with(DiscreetModule(options, supports_check_mode=True), fix)


if __name__ == "__main__":
    main()
