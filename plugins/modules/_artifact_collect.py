#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Describes for the store a job's `result`, unless it differs from what `state_dir` records, or an installed `prefix`.

With `pack`, it only returns those files as one parcel.
"""

from __future__ import absolute_import, division, print_function

import base64
import io
import os
import posixpath

from ..module_utils.artifacts import layout as layouts
from ..module_utils.artifacts import parcels
from ..module_utils.artifacts.manifests import native
from ..module_utils.copies import enclosure
from ..module_utils.copies.entries import Folders
from ..module_utils.discreet import DiscreetModule
from ..module_utils.errors import FleetError, exit_with
from ..module_utils.fit.contents import read_result
from ..module_utils.fit.judge import outside_needs
from ..module_utils.fit.libraries import Loader, packages_of
from ..module_utils.governor.state_dir import StateDir
from ..module_utils.install.prefixes import read_manifest
from ..module_utils.jobs import result
from ..module_utils.jobs.job import StepRecord
from ..module_utils.paths import is_within, raw, real
from ..module_utils.records import read_record

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def collect(module):
    # type: (Any) -> Dict[str, Any]
    if module.params["pack"]:
        parcel = io.BytesIO()
        parcels.pack(parcel, module.params["pack"])
        return {"changed": False, "parcel": base64.b64encode(parcel.getvalue()).decode("ascii")}
    if module.params["prefix"]:
        return of_a_prefix(module, module.params["prefix"])
    if module.params["copy"]:
        return of_a_copy(module, module.params["copy"])
    return of_a_job(module)


def of_a_copy(module, copy):
    # type: (Any, Dict[str, Any]) -> Dict[str, Any]
    """The libraries and the links' targets are the board's. The controller fetches the files from outside."""

    def inside():
        # type: () -> Dict[str, Any]
        module._tmpdir = "/tmp"
        found = of_a_job(module)
        return dict(found, sources={sha256: real(path) for sha256, path in found["sources"].items()})

    folders, found = Folders(copy["folder"]), enclosure.within(copy, inside)
    for sha256, path in found["sources"].items():
        found["sources"][sha256] = path if is_within(path, folders.build) else folders.layer + path
    return dict(found)


def of_a_job(module):
    # type: (Any) -> Dict[str, Any]
    record = StepRecord(StateDir(module.params["state_dir"]), module.warn)
    found = result.as_sealed(record, module.params["result"], module.warn)
    if not found:
        raise FleetError("The result was changed after its job had ended.", "It is built again.", interrupted=True)
    return offer(dict(found[0], format=layouts.FORMAT, **needs_of(module, *found)), found[1])


def of_a_prefix(module, prefix):
    # type: (Any, str) -> Dict[str, Any]
    """Release 0.2.0 left no record of the build on a host."""
    manifest = native(read_record(os.path.join(prefix, layouts.STORED), dict, "", layouts.FORMAT))
    files = {} if manifest else read_manifest(prefix)["files"]
    programs = sorted(place for place in files if os.access(raw(os.path.join(prefix, place)), os.X_OK))
    layout = manifest or layouts.of_format_1(files, programs)
    sources = {
        layout["files"][place]: os.path.join(prefix, kept) for place, kept in layouts.kept_places(layout).items()
    }
    return offer(manifest or dict(layout, format=1, executables=programs, **needs_of(module, layout, sources)), sources)


def needs_of(module, layout, sources):
    # type: (Any, Dict[str, Any], Dict[str, str]) -> Dict[str, Any]
    # A published wheel brings its libraries; one that pip compiled here, such as h5py, uses the system's.
    published = [place for place in layout["required"] if "-linux_" not in place]
    needs = outside_needs(read_result(layout, sources, published, module.tmpdir).values())
    return {
        "packages": ["==".join(posixpath.basename(place).split("-")[:2]) for place in layout["required"]],
        "libraries": packages_of(module, Loader(module, []), needs),
    }


def offer(manifest, sources):
    # type: (Dict[str, Any], Dict[str, str]) -> Dict[str, Any]
    sizes = {sha256: os.path.getsize(raw(path)) for sha256, path in sources.items()}
    return {"changed": False, "manifest": manifest, "sources": sources, "sizes": sizes}


def main():
    # type: () -> None
    options = {
        "result": {"type": "dict"},
        "state_dir": {"type": "path"},
        "copy": {"type": "dict"},
        "prefix": {"type": "path"},
        "pack": {"type": "list", "elements": "str"},
    }
    exit_with(DiscreetModule(options, supports_check_mode=True), collect)


if __name__ == "__main__":
    main()
