#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import absolute_import, division, print_function

__metaclass__ = type

DOCUMENTATION = """
module: _artifact_collect
short_description: Describe a build's result, and bring it into the store
description:
  - Without O(entry) it only finds the result's wheels.
  - This module is internal to the collection, and its options and results may change.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
extends_documentation_fragment: edgebuild.fleet.attributes
options:
  root:
    description: The folder that the paths are relative to.
    type: path
    required: true
  artifacts:
    description: The result, as for M(edgebuild.fleet._artifact_prefix).
    type: list
    elements: dict
    required: true
  test_data:
    description: In the same form, files for the smoke test. They may be missing.
    type: list
    elements: dict
    default: []
  wheelhouse:
    description: A folder with the wheels of all that the result requires.
    type: path
  packaging:
    description: The state folder of the job that packaged the result. A wheel from before that job is left out.
    type: path
  pack:
    description: Files to return as one parcel, by their checksums, in place of all else. The action fills this in.
    type: dict
  entry:
    description: The store's folder for this build, on the controller.
    type: path
  build:
    description: The build in the host's plan, for the manifest.
    type: dict
  seconds:
    description: How long Bazel's last run took, for the manifest.
    type: int
"""

EXAMPLES = """
- name: Find the wheel
  edgebuild.fleet._artifact_collect:
    root: /srv/tensorflow
    artifacts: [{files: dist/*.whl, into: ""}]
"""

RETURN = """
wheels:
  description: The paths of the result's own wheels.
  returned: without O(entry)
  type: list
  elements: str
"""

import base64
import io
import os

from ..module_utils.artifacts import parcels
from ..module_utils.artifacts.gather import Match, gather, select
from ..module_utils.artifacts.layout import own_name
from ..module_utils.artifacts.matching import matches
from ..module_utils.artifacts.packaging import packaged_at
from ..module_utils.artifacts.unpacking import installed_tree
from ..module_utils.artifacts.wheels import project_of
from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import exit_with
from ..module_utils.fit.contents import read_result
from ..module_utils.fit.judge import outside_needs
from ..module_utils.fit.libraries import Loader, packages_of
from ..module_utils.paths import raw

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    from ..module_utils.artifacts.layout import Layout  # noqa: F401


def collect(module):
    # type: (Any) -> Dict[str, Any]
    if module.params["pack"]:
        parcel = io.BytesIO()
        parcels.pack(parcel, module.params["pack"])
        return {"changed": False, "parcel": base64.b64encode(parcel.getvalue()).decode("ascii")}
    root, wheelhouse = module.params["root"], module.params["wheelhouse"]
    own = select(root, module.params["artifacts"], module.warn, packaged_at(module))
    wheels = sorted({one.path for one in own if one.role == "wheels"})
    if not wheelhouse:
        return {"changed": False, "wheels": wheels}

    test_data = select(root, [data for data in module.params["test_data"] if matches(root, data["files"])], module.warn)
    layout, sources = gather(root, own + test_data)
    # This also refuses a clash with an archive's members, before any host meets it.
    folder = own_name("wheels", installed_tree(layout, sources))
    required = add_required(layout, sources, wheelhouse, folder) if wheels else []
    # A published wheel brings its libraries; one that pip compiled here, such as h5py, uses the system's.
    published = [place for place in layout["required"] if "-linux_" not in place]
    needs = outside_needs(read_result(layout, sources, published, module.tmpdir).values())
    return {
        "changed": False,
        "wheels": wheels,
        "layout": layout,
        "sources": sources,
        "sizes": {sha256: os.path.getsize(raw(path)) for sha256, path in sources.items()},
        "packages": ["==".join(name.split("-")[:2]) for name in required],
        "libraries": packages_of(module, Loader(module, []), needs),
    }


def add_required(layout, sources, wheelhouse, folder):
    # type: (Layout, Dict[str, str], str, str) -> List[str]
    """Returns their file names."""
    own = set(map(project_of, layout["wheels"]))
    found = {name: path for path, name in matches(wheelhouse, "*.whl") if project_of(name) not in own}
    added, their_sources = gather(wheelhouse, [Match(found[name], folder + "/" + name, "wheels") for name in found])
    sources.update(their_sources)
    layout["files"].update(added["files"])
    layout["modes"].update(added["modes"])
    layout.update(wheels=sorted(layout["wheels"] + added["wheels"]), required=added["wheels"])
    return sorted(found)


def main():
    # type: () -> None
    options = {
        "root": {"type": "path", "required": True},
        "artifacts": {"type": "list", "elements": "dict", "required": True},
        "test_data": {"type": "list", "elements": "dict", "default": []},
        "wheelhouse": {"type": "path"},
        "packaging": {"type": "path"},
        "pack": {"type": "dict"},
        "entry": {"type": "path"},
        "build": {"type": "dict"},
        "seconds": {"type": "int"},
    }
    exit_with(DiscreetModule(options, supports_check_mode=True), collect)


if __name__ == "__main__":
    main()
