"""Sends a stored result to a host."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ...module_utils.artifacts import parcels
from ...module_utils.errors import FleetError
from ..action import FleetAction
from ..planning.disclosure import public_manifest
from ..records import Data
from ..rollouts.model import Version
from ..store import store
from . import uploads

_LARGEST_PARCEL = 256 << 20


def deliver(
    action: FleetAction, entry: Path, manifest: Data, version: Version, dest: str, receive: Callable[..., Data]
) -> Data:
    try:
        return _deliver(action, entry, manifest, version, dest, receive)
    except AnsibleConnectionFailure:
        raise
    except (FleetError, AnsibleError, OSError) as error:
        uploads.sweep_host(action, [dest])
        # The fault may be the store's.
        store.verify(entry, manifest, reads_all=True)
        if isinstance(error, FleetError):
            raise
        remedy = "If its disk is full, clean.yml with -e clean_keep=2 removes old versions."
        raise FleetError(f"Cannot copy {version.name} to {dest}: {' '.join(str(error).split())}", remedy) from None


def _deliver(
    action: FleetAction, entry: Path, manifest: Data, version: Version, dest: str, receive: Callable[..., Data]
) -> Data:
    folder = str(entry)
    sources = {sha256: f"{folder}/{place}" for place, sha256 in manifest["files"].items()}
    sizes = {sha256: os.path.getsize(path) for sha256, path in sources.items()}
    large, small = parcels.divide(sizes, _LARGEST_PARCEL)
    # A manifest of release 0.2.0 holds secrets. Without them, it no longer proves its key.
    public = {**public_manifest(manifest), **store.layout_of(manifest), "key": version.key, "version": version.name}
    if manifest["format"] == 1:
        public.setdefault("complete", False)
    # The login user makes the transfer. Where that one installs, a large file then only has to be renamed.
    beside = "" if action._connection.become else dest
    with uploads.upload(action) as upload:
        texts = {name: upload.folder / name for name in ("manifest", "index")}
        packed = {str(number): upload.folder / str(number) for number in range(len(small))}
        texts["manifest"].write_text(json.dumps(public, sort_keys=True))
        texts["index"].write_text(json.dumps([[(sha256, sizes[sha256]) for sha256 in some] for some in small]))
        with ThreadPoolExecutor(1) as packer:
            packing = packer.map(_pack, packed.values(), [[sources[sha256] for sha256 in some] for some in small])
            sent = upload.send({**texts, **{sha256: Path(sources[sha256]) for sha256 in large}}, beside)
            list(packing)
        sent.update(upload.send(packed, beside))
        delivery = {
            **{name: sent[name] for name in texts},
            "parcels": [sent[label] for label in packed],
            "copies": {sha256: sent[sha256] for sha256 in large},
            "about": asdict(version),
            "is_beside": bool(beside),
        }
        return receive(delivery=delivery)


def _pack(path: Path, sources: list[str]) -> None:
    # The copy gets this mode, and lies where others can look.
    path.touch(0o600)
    with path.open("wb") as parcel:
        parcels.pack(parcel, sources)
