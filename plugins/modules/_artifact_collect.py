#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Describes a job's `result` for the store, and refuses one that differs from what the job recorded in `state_dir`.

With `pack`, which has files by their checksums, it only returns those as one parcel.
"""

from __future__ import absolute_import, division, print_function

import base64
import io
import os
import posixpath

from ..module_utils.artifacts import parcels
from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.fit.contents import read_result
from ..module_utils.fit.judge import outside_needs
from ..module_utils.fit.libraries import Loader, packages_of
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.jobs import result
from ..module_utils.jobs.job import StepRecord
from ..module_utils.paths import raw

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def collect(module):
    # type: (Any) -> Dict[str, Any]
    if module.params["pack"]:
        parcel = io.BytesIO()
        parcels.pack(parcel, module.params["pack"])
        return {"changed": False, "parcel": base64.b64encode(parcel.getvalue()).decode("ascii")}
    record = StepRecord(StateDir(module.params["state_dir"]), module.warn)
    found = result.as_sealed(record, module.params["result"], module.warn)
    if not found:
        raise FleetError("The result was changed after its job had ended.", "It is built again.", interrupted=True)
    layout, sources = found
    # A published wheel brings its libraries; one that pip compiled here, such as h5py, uses the system's.
    published = [place for place in layout["required"] if "-linux_" not in place]
    needs = outside_needs(read_result(layout, sources, published, module.tmpdir).values())
    return {
        "changed": False,
        "layout": layout,
        "sources": sources,
        "sizes": {sha256: os.path.getsize(raw(path)) for sha256, path in sources.items()},
        "packages": ["==".join(posixpath.basename(place).split("-")[:2]) for place in layout["required"]],
        "libraries": packages_of(module, Loader(module, []), needs),
    }


def main():
    # type: () -> None
    options = {"result": {"type": "dict"}, "state_dir": {"type": "path"}, "pack": {"type": "dict"}}
    exit_with(DiscreetModule(options, supports_check_mode=True), collect)


if __name__ == "__main__":
    main()
