"""Brings a finished build into the store."""

from __future__ import annotations

import base64
import io
import re
import time
from datetime import datetime, timezone
from functools import partial
from pathlib import Path
from typing import Any

from ..module_utils.artifacts import layout, parcels
from ..plugin_utils.action import FleetAction
from ..plugin_utils.store import first_format, store

_HOST_FACTS = ("model", "architecture", "distribution", "glibc", "gcc", "l4t", "cuda", "cudnn", "cores", "memory_mb")


class ActionModule(FleetAction):
    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        entry, build, seconds = (arguments.pop(name, None) for name in ("entry", "build", "seconds"))
        collect = partial(self.call, "edgebuild.fleet._artifact_collect", **arguments)
        found = collect()
        if not entry or self._task.check_mode:
            return {"changed": bool(entry), "wheels": found["wheels"]}
        earlier = store.read_manifest(Path(entry))
        if earlier and first_format.doubt(earlier) and first_format.lacks_nothing(earlier, found["layout"]):
            store.write_manifest(Path(entry), {**earlier, "complete": True})
            return {"changed": True}
        board = task_vars["ansible_facts"]["board"]
        manifest = {
            **found["layout"],
            **{name: found[name] for name in ("packages", "libraries")},
            "format": layout.FORMAT,
            "key": build["key"],
            "recipe": build["key_parts"],
            "bazel": build["bazel"]["version"],
            "builder": {"name": task_vars["inventory_hostname"], **{name: board[name] for name in _HOST_FACTS}},
            "stored_at": datetime.fromtimestamp(int(time.time()), timezone.utc).isoformat(),
            "build_seconds": int(seconds or 0),
        }
        # A host names them, and they become file names on the controller.
        large, small = parcels.divide(
            {name: size for name, size in found["sizes"].items() if re.fullmatch(r"\w+", name)}
        )
        with store.new_entry(Path(entry), manifest) as folder:
            for sha256 in large:
                self.pull(found["sources"][sha256], folder / sha256)
            for checksums in small:
                parcel = collect(pack={sha256: found["sources"][sha256] for sha256 in checksums})["parcel"]
                parcels.unpack(io.BytesIO(base64.b64decode(parcel)), str(folder))
        return {"changed": True}
