"""Gives a host a prefix with a result: from the store where it lacks that, or from a tree of its own."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ..module_utils.artifacts import parcels
from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts import uploads
from ..plugin_utils.planning.model import Install
from ..plugin_utils.records import Data, from_data
from ..plugin_utils.store import first_format, store


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        install = from_data(Install, arguments["install"])
        options: Data = {"dest": install.dest, "python": install.python, "cuda": install.cuda}
        if install.root:
            options.update(root=install.root, artifacts=install.artifacts)
            return self.call("edgebuild.fleet._artifact_receive", **options)
        return self._receive(Path(arguments["entry"]).expanduser(), options)

    def _receive(self, entry: Path, options: Data) -> Data:
        manifest = store.read_manifest(entry)
        if manifest is None:
            raise FleetError(f"There is no stored result {entry} on the controller.")
        if doubt := first_format.doubt(manifest):
            self.warn(
                f"{entry} was stored by an earlier release, which may have left out matches of {doubt}. "
                "Delete that folder and run build.yml to have all of them."
            )
        contents = {"layout": store.layout_of(manifest), **{name: manifest[name] for name in ("format", "libraries")}}
        receive = partial(self.call, "edgebuild.fleet._artifact_receive", **options, **contents)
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
