"""Brings what a job has made to the controller."""

from __future__ import annotations

import base64
import io
import re
import time
from pathlib import Path

from ...module_utils.artifacts import parcels
from ...module_utils.errors import FleetError
from ..action import FleetAction
from ..planning.model import Identity, Job
from ..records import Data, to_data
from ..rollouts.model import Version, timestamp
from ..store import store
from ..store.versions import facts_of, name_for
from . import transfers

_MODULE = "edgebuild.fleet._artifact_collect"
# A board holds it in memory.
_LARGEST_PARCEL = 16 << 20


def store_result(action: FleetAction, job: Job, identity: Identity, entry: Path, seconds: int) -> None:
    offer = action.call(_MODULE, result=job.steps[-1], state_dir=job.state_dir, copy=to_data(job.copy))
    if job.copy:
        builder = {"name": job.copy.machine.name, **job.copy.facts}
    else:
        builder = {"name": action.variable("inventory_hostname"), **facts_of(action.variable("ansible_facts")["board"])}
    manifest = {
        **offer["manifest"],
        "key": identity.key,
        "recipe": identity.parts,
        "bazel": identity.parts.get("bazel_version", ""),
        "builder": builder,
        "stored_at": timestamp(time.time()),
        "build_seconds": seconds,
    }
    _bring(action, offer, {**manifest, "version": name_for(manifest)}, entry)


def store_prefix(action: FleetAction, prefix: str, version: Version, locked: Data, entry: Path) -> None:
    """Fills the store again from an install. Of one by release 0.2.0, only the `locked` entry knows the recipe."""
    offer = action.call(_MODULE, prefix=prefix)
    recipe = locked.get("recipe") or {"name": store.recipe_of(entry.name)}
    unknown = {"key": version.key, "recipe": recipe, "builder": {"name": ""}, "stored_at": "", "complete": False}
    manifest = offer["manifest"] if "key" in offer["manifest"] else {**unknown, **offer["manifest"]}
    if locked.get("files") and locked["files"] != manifest["files"]:
        raise FleetError(f"{prefix} has other files than the lock file names for it.")
    _bring(action, offer, {**manifest, "version": version.name}, entry)


def _bring(action: FleetAction, offer: Data, manifest: Data, entry: Path) -> None:
    # A host names them, and they become file names on the controller.
    sizes = {sha256: size for sha256, size in offer["sizes"].items() if re.fullmatch(r"\w+", sha256)}
    large, small = parcels.divide(sizes, _LARGEST_PARCEL)
    with store.new_entry(entry, manifest) as folder:
        for sha256 in large:
            transfers.pull(action, offer["sources"][sha256], folder / sha256, is_large=True)
        for checksums in small:
            packed = action.call(_MODULE, pack=[offer["sources"][sha256] for sha256 in checksums])["parcel"]
            parcel = io.BytesIO(base64.b64decode(packed))
            for sha256 in checksums:
                (folder / sha256).write_bytes(parcel.read(sizes[sha256]))


def store_mirror(action: FleetAction, work: Data, folder: Path) -> None:
    outgoing = f"{work['path']}/outgoing"
    transfers.keep(action, f"{outgoing}/packages.tar", folder / "packages.tar")
    if not transfers.keep(action, f"{outgoing}/build.tar.gz", folder / "build.tar.gz"):
        raise FleetError("What this host had packed for a mirror is gone.", "It is packed again.", interrupted=True)
    action.call("edgebuild.fleet._own_path", path=outgoing, state="absent")
