"""Brings what a job has made to the controller."""

from __future__ import annotations

import base64
import io
import re
from datetime import datetime, timezone
from functools import partial
from pathlib import Path

from ...module_utils.artifacts import layout, parcels
from ...module_utils.errors import FleetError
from ..action import FleetAction
from ..planning.model import Identity, Job
from ..records import Data
from ..store import store
from . import transfers

_HOST_FACTS = ("model", "architecture", "distribution", "glibc", "gcc", "l4t", "cuda", "cudnn", "cores", "memory_mb")


def store_result(action: FleetAction, job: Job, identity: Identity, entry: Path, seconds: int) -> None:
    collect = partial(action.call, "edgebuild.fleet._artifact_collect")
    found, board = collect(result=job.steps[-1], state_dir=job.state_dir), action.variable("ansible_facts")["board"]
    manifest = {
        **found["layout"],
        **{name: found[name] for name in ("packages", "libraries")},
        "format": layout.FORMAT,
        "key": identity.key,
        "recipe": identity.parts,
        "bazel": identity.parts.get("bazel_version", ""),
        "builder": {"name": action.variable("inventory_hostname"), **{name: board[name] for name in _HOST_FACTS}},
        "stored_at": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "build_seconds": seconds,
    }
    # A host names them, and they become file names on the controller.
    large, small = parcels.divide({name: size for name, size in found["sizes"].items() if re.fullmatch(r"\w+", name)})
    with store.new_entry(entry, manifest) as folder:
        for sha256 in large:
            transfers.pull(action, found["sources"][sha256], folder / sha256)
        for checksums in small:
            parcel = collect(pack={sha256: found["sources"][sha256] for sha256 in checksums})["parcel"]
            parcels.unpack(io.BytesIO(base64.b64decode(parcel)), str(folder))


def store_mirror(action: FleetAction, work: Data, folder: Path) -> None:
    outgoing = f"{work['path']}/outgoing"
    transfers.keep(action, f"{outgoing}/packages.tar", folder / "packages.tar")
    if not transfers.keep(action, f"{outgoing}/build.tar.gz", folder / "build.tar.gz"):
        raise FleetError("What this host had packed for a mirror is gone.", "It is packed again.", interrupted=True)
    action.call("edgebuild.fleet._own_path", path=outgoing, state="absent")
