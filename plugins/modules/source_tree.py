#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: source_tree
short_description: Unpack a source archive, once
description:
  - Replaces the tree only when O(id) changes, and never one that it did not make.
  - An interrupted run leaves no half tree.
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  archive:
    description: A tar or zip file on the host. A sole top folder in it is left out.
    type: path
    required: true
  members:
    description: The folders to take, under their full names. By default, all.
    type: list
    elements: str
    default: []
  dest:
    description: The tree.
    type: path
    required: true
  id:
    description: Stands for the archive and for whatever is done to the tree afterwards.
    type: str
    required: true
"""

EXAMPLES = """
- name: Unpack TensorFlow
  edgebuild.fleet.source_tree:
    archive: /srv/tensorflow-2.14.1.tar.gz
    dest: /srv/tensorflow
    id: 2.14.1
"""

RETURN = ""

import json
import os
import shutil

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.archives import unpack
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.files import make_dirs, read_text, write_atomically

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

STAMP = ".edgebuild-source"


def provide(module):
    # type: (Any) -> Dict[str, Any]
    dest, members = module.params["dest"], module.params["members"]
    stamp = read_text(os.path.join(dest, STAMP))
    if stamp and json.loads(stamp)["id"] == module.params["id"]:
        return {"changed": False}
    if stamp is None and os.path.isdir(dest) and os.listdir(dest):
        raise FleetError("%s holds files that this collection did not put there." % dest, "Move them away.")
    if module.check_mode:
        return {"changed": True}

    new, old = dest + ".new", dest + ".old"
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    make_dirs(new)
    unpack(module, module.params["archive"], new, members)
    entries = [os.path.join(new, name) for name in os.listdir(new)]
    root = entries[0] if len(entries) == 1 and os.path.isdir(entries[0]) and not members else new
    # After a power cut, the stamp must not vouch for files that never reached the disk.
    module.run_command(["sync"])
    write_atomically(os.path.join(root, STAMP), json.dumps({"format": 1, "id": module.params["id"]}))
    if os.path.lexists(dest):
        os.rename(dest, old)
    os.rename(root, dest)
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    return {"changed": True}


def main():
    # type: () -> None
    options = {
        "archive": {"type": "path", "required": True},
        "members": {"type": "list", "elements": "str", "default": []},
        "dest": {"type": "path", "required": True},
        "id": {"type": "str", "required": True},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), provide)


if __name__ == "__main__":
    main()
