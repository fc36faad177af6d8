"""What the store has of each recipe, and which key answers a build."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...module_utils.errors import FleetError
from ..planning.model import Identity
from ..records import Problem
from ..rollouts.model import Stored, Version
from . import first_format, store
from .former_entries import find_entry
from .lock import Lock, entries_for
from .versions import target_in, version_in


@dataclass(frozen=True)
class Answer:
    key: str
    # Where a build is to be put.
    entry: str
    # Why a result of release 0.2.0 is passed over, and what differs from it besides the parts of its key.
    note: str = ""
    changes: tuple[str, ...] = ()


class Shelf:
    def __init__(self, folder: Path, lock: Lock) -> None:
        self._folder, self._lock = folder, lock
        self._read, self._manifest = cache(self._stored_at), cache(store.read_manifest)

    def manifest(self, entry: str) -> store.Manifest | None:
        return self._manifest(Path(entry)) if entry else None

    def of_key(self, recipe: str, key: str, python: str) -> list[Stored]:
        """With their files checked."""
        name = store.entry_name(recipe, key)
        entries = [find_entry(self._folder, name), *sorted(self._folder.glob(f"{name}{store.TWIN}*"))]
        return [self._read(entry, python, True, key) for entry in entries if entry.exists()]

    def of_recipe(self, recipe: str, python: str) -> list[Stored]:
        """Those whose manifests can be read."""
        entries = [entry for entry in sorted(self._folder.glob(f"{recipe}-*")) if store.recipe_of(entry.name) == recipe]
        return [one for entry in entries if not (one := self._read(entry, python, False, "")).damage]

    def place_for(self, recipe: str, version: Version) -> str:
        entry = self._folder / store.entry_name(recipe, version.key)
        twins = (Path(f"{entry}{store.TWIN}{version.name}{'-again' * count}") for count in range(9))
        return str(next((one for one in (*[entry] * bool(version.key), *twins) if not one.exists()), entry))

    def answer(
        self, identity: Identity, python: str, on_hosts: Collection[str], has_tree: bool, can_build: bool
    ) -> Answer:
        """The keys of release 0.2.0 missed some inputs, so its results count only where the lock file names them."""
        name, former = (store.entry_name(identity.name, key) for key in (identity.key, identity.former_key))
        changes = tuple(f"{missed}, which the key of release 0.2.0 left out" for missed in identity.missed)
        own, entry = str(self._folder / name), find_entry(self._folder, former)
        locked = entries_for(self._lock, identity.name, identity.former_key)
        if (Path(own).exists() and not locked) or identity.key == identity.former_key:
            return Answer(identity.key, own)
        manifest = next(({"format": 1, **one} for one in locked if version_in(one, python).name in on_hosts), None)
        with suppress(FleetError):
            manifest = self._manifest(entry) or manifest
        if not manifest:
            is_damaged = entry.exists() and locked
            return Answer(identity.former_key, str(entry)) if is_damaged else Answer(identity.key, own, "", changes)
        if (bazel := identity.parts.get("bazel_version")) != (manifest.get("bazel") or bazel):
            changes += (f"Bazel {bazel}, not {manifest['bazel']}",)
        is_wrong = has_tree or (can_build and first_format.is_surely_wrong(manifest))
        reason = "it may lack files" if first_format.doubt(manifest) and is_wrong else ""
        reason = f"this differs in {'; '.join(changes)}" if changes else reason
        reason = reason if locked else "its key missed some inputs, and no lock file names it"
        note = "" if Path(own).exists() else f"Release 0.2.0 stored {former}, which is not used, since {reason}"
        return Answer(identity.key, own, note, changes) if reason else Answer(identity.former_key, str(entry))

    def _stored_at(self, entry: Path, python: str, checks: bool, key: str) -> Stored:
        try:
            manifest = self._manifest(entry) or {}
            if checks:
                store.verify(entry, manifest)
        except FleetError as error:
            return Stored(Version(key=key), str(entry), damage=Problem.of(error))
        return Stored(version_in(manifest, python), str(entry), target_in(manifest["recipe"]))


class Mirror(Shelf):
    """mirror.yml and rehearse.yml do their work anew, whatever there is."""

    def __init__(self, places: dict[str, str]) -> None:
        """By build key."""
        self._places = places

    def of_key(self, recipe: str, key: str, python: str) -> list[Stored]:
        return []

    def answer(
        self, identity: Identity, python: str, on_hosts: Collection[str], has_tree: bool, can_build: bool
    ) -> Answer:
        return Answer(identity.key, self._places[identity.key])
