"""Which stored result answers a build."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from ...module_utils.errors import FleetError
from ..planning.model import Identity
from ..records import Problem
from . import first_format, store
from .former_entries import find_entry


@dataclass(frozen=True)
class Holding:
    name: str
    entry: str
    manifest: store.Manifest | None = None
    damage: Problem | None = None
    # Why a result of release 0.2.0 is passed over, and what differs from it besides the parts of its key.
    note: str = ""
    changes: tuple[str, ...] = ()


def look_up(folder: Path, locked: Collection[str], identity: Identity, has_tree: bool, can_build: bool) -> Holding:
    """The keys of release 0.2.0 missed some inputs, so its results count only where the lock file vouches for them."""
    name, former = (store.entry_name(identity.name, key) for key in (identity.key, identity.former_key))
    changes = tuple(f"{missed}, which the key of release 0.2.0 left out" for missed in identity.missed)
    own = _read(name, folder / name)
    if own.manifest and former not in locked:
        return own
    earlier = _read(former, find_entry(folder, former))
    if not (manifest := earlier.manifest):
        return earlier if earlier.damage and former in locked else replace(own, changes=changes)
    if (bazel := identity.parts.get("bazel_version")) != manifest.get("bazel", bazel):
        changes += (f"Bazel {bazel}, not {manifest['bazel']}",)
    lacks_files = first_format.doubt(manifest) and (has_tree or (can_build and first_format.is_surely_wrong(manifest)))
    if former not in locked:
        reason = "its key missed some inputs, and no lock file names it"
    else:
        reason = f"this differs in {'; '.join(changes)}" if changes else "it may lack files" if lacks_files else ""
    note = "" if own.manifest else f"Release 0.2.0 stored {former}, which is not used, since {reason}"
    return replace(own, note=note, changes=changes) if reason else earlier


def _read(name: str, entry: Path) -> Holding:
    try:
        if manifest := store.read_manifest(entry):
            store.verify(entry, manifest)
    except FleetError as error:
        return Holding(name, str(entry), damage=Problem.of(error))
    return Holding(name, str(entry), manifest)
