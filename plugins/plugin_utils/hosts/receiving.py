"""Gives a host a prefix with a result: from the store where it lacks that, or from a tree of its own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...module_utils.artifacts import parcels
from ...module_utils.errors import FleetError
from ..action import FleetAction
from ..planning.model import Install
from ..records import Data
from ..store import first_format, store
from . import uploads

MODULE = "edgebuild.fleet._artifact_install"


def receive(action: FleetAction, install: Install, entry: Path) -> Data:
    call = partial(action.call, MODULE, dest=install.dest, python=install.python, cuda=install.cuda)
    if install.root:
        return call(root=install.root, artifacts=install.artifacts)
    manifest = store.read_manifest(entry)
    if manifest is None:
        raise FleetError(f"There is no stored result {entry} on the controller.")
    if doubt := first_format.doubt(manifest):
        action.warn(
            f"{entry} was stored by an earlier release, which may have left out matches of {doubt}. "
            "Delete that folder and run build.yml to have all of them."
        )
    call = partial(call, layout=store.layout_of(manifest), format=manifest["format"], libraries=manifest["libraries"])
    if action._task.check_mode:
        return call()
    uploads.sweep_host(action)
    return result if (result := call())["present"] else _send(action, entry, manifest, call)


def _send(action: FleetAction, entry: Path, manifest: Data, call: Callable[..., Data]) -> Data:
    if not all((entry / place).is_file() for place in manifest["files"]):
        store.verify(entry, manifest)
    sources = {sha256: entry / place for place, sha256 in manifest["files"].items()}
    large, small = parcels.divide({sha256: path.stat().st_size for sha256, path in sources.items()})
    with uploads.upload(action) as upload:
        packed = {f"parcel{number}": upload.folder / f"{number}.zip" for number in range(len(small))}
        for path, checksums in zip(packed.values(), small, strict=True):
            parcels.pack(str(path), {sha256: str(sources[sha256]) for sha256 in checksums})
        sent = upload.send({**packed, **{sha256: sources[sha256] for sha256 in large}})
        return call(copies={sha256: sent[sha256] for sha256 in large}, parcels=[sent[name] for name in packed])
