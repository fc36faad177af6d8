"""Sends a stored result to a host that lacks it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from ..module_utils.artifacts import parcels
from ..module_utils.errors import FleetError
from ..plugin_utils import uploads
from ..plugin_utils.action import FleetAction
from ..plugin_utils.store import first_format, store


class ActionModule(FleetAction):
    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        entry = Path(arguments.pop("entry")).expanduser()
        manifest = store.read_manifest(entry)
        if manifest is None:
            raise FleetError(f"There is no stored result {entry} on the controller.")
        if doubt := first_format.doubt(manifest):
            self.warn(
                f"{entry} was stored by an earlier release, which may have left out matches of {doubt}. "
                "Delete that folder and run build.yml to have all of them."
            )
        contents = {"layout": store.layout_of(manifest), **{name: manifest[name] for name in ("format", "libraries")}}
        receive = partial(self.call, "edgebuild.fleet._artifact_receive", **arguments, **contents)
        if self._task.check_mode:
            return receive()
        uploads.sweep_host(self)
        if (result := receive())["present"]:
            return result
        if not all((entry / place).is_file() for place in manifest["files"]):
            store.verify(entry, manifest)
        sources = {sha256: entry / place for place, sha256 in manifest["files"].items()}
        large, small = parcels.divide({sha256: path.stat().st_size for sha256, path in sources.items()})
        with uploads.upload(self) as upload:
            packed = {f"parcel{number}": upload.folder / f"{number}.zip" for number in range(len(small))}
            for path, checksums in zip(packed.values(), small, strict=True):
                parcels.pack(str(path), {sha256: str(sources[sha256]) for sha256 in checksums})
            sent = upload.send({**packed, **{sha256: sources[sha256] for sha256 in large}})
            return receive(copies={sha256: sent[sha256] for sha256 in large}, parcels=[sent[name] for name in packed])
