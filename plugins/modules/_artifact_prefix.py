#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _artifact_prefix
short_description: Copy a build's result into a folder of its own
description:
  - The folder is named for the files' content, so a new result never touches an installed one.
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  root:
    description: The folder that the artifacts' paths are relative to.
    type: path
    required: true
  artifacts:
    description: What to copy. A C(.tar.gz) is unpacked.
    type: list
    elements: dict
    required: true
    suboptions:
      files:
        description: A file, a folder or a glob, as for the C(artifacts) role.
        type: str
        required: true
      into:
        description: A folder in the prefix.
        type: str
        default: ""
  dest:
    description: The folder that holds every version.
    type: path
    required: true
  python:
    description: The interpreter that wheels are for. Without one, they are only copied.
    type: str
    default: ""
  cuda:
    description: The toolkits whose libraries the prefix's folder C(cuda) is to link to. Empty for no such folder.
    type: dict
    default: {}
    suboptions:
      compiled_with:
        description: The toolkit that gives the links their names.
        type: path
      run_with:
        description: The toolkit that they lead to. By default the same.
        type: path
"""

EXAMPLES = """
- name: Copy a library
  edgebuild.fleet._artifact_prefix:
    root: /srv/tensorflow
    artifacts: [{files: bazel-bin/tensorflow/lite/c/*.so, into: lib}]
    dest: /opt/tflite
"""

RETURN = """
prefix:
  description: The version's folder; empty in check mode when the files are not built yet.
  returned: success
  type: str
wheels:
  description: The paths of the wheels in it.
  returned: success
  type: list
  elements: str
names:
  description: What C(venv), C(cuda), C(smoke_test.py) and C(.install) are called in it. Each gives way to an artifact.
  returned: success
  type: dict
usage:
  description: A command that uses the result, once it is current.
  returned: success
  type: str
libraries:
  description: The names of the shared libraries in its folder C(lib), as for C(-l).
  returned: success
  type: list
  elements: str
"""

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.artifacts.gather import gather, select
from ..module_utils.artifacts.layout import version_of
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.install import prefixes
from ..module_utils.scratch import sweep

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def provide(module):
    # type: (Any) -> Dict[str, Any]
    root, dest = module.params["root"], module.params["dest"]
    try:
        layout, sources = gather(root, select(root, module.params["artifacts"], module.warn))
    except FleetError:
        if module.check_mode:
            return prefixes.describe(module, "", {}, None)
        raise
    prefix = os.path.join(dest, version_of(layout, module.params["python"]))
    tree = found = prefixes.whole_tree(prefix)
    if not module.check_mode:
        sweep(dest)
        tree = found or prefixes.fill(module, prefix, layout, sources)
    result = prefixes.describe(module, prefix, layout, tree)
    return dict(result, changed=result["changed"] or not found)


def main():
    # type: () -> None
    artifact = {"files": {"type": "str", "required": True}, "into": {"type": "str", "default": ""}}
    toolkits = {"compiled_with": {"type": "path"}, "run_with": {"type": "path"}}
    options = {
        "root": {"type": "path", "required": True},
        "artifacts": {"type": "list", "elements": "dict", "required": True, "options": artifact},
        "dest": {"type": "path", "required": True},
        "python": {"type": "str", "default": ""},
        "cuda": {"type": "dict", "default": {}, "options": toolkits},
    }
    exit_with(AnsibleModule(options, supports_check_mode=True), provide)


if __name__ == "__main__":
    main()
