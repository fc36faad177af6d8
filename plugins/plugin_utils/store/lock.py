"""The lock file: what each group was given, for version control."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from ...module_utils.errors import FleetError
from ...module_utils.files import write_atomically
from ...module_utils.records import DamagedFile, read_record
from ..planning.disclosure import public_manifest, public_requirements
from ..planning.key import differences
from ..planning.model import Identity
from .former_entries import current_key
from .lookup import Holding
from .store import Manifest, entry_name

FORMAT = 1
# An earlier release wrote only the first of these.
_CONTENTS = ("files", "links", "modes")
_FROM_THE_MANIFEST = ("key", "recipe", "packages", *_CONTENTS)
_GROUP = {"key": str, "recipe": {"name": str}, "packages": [str], "files": dict, "hosts": [str]}
_SHAPE = {"format": int, "groups": {str: _GROUP}}
_REMEDY = (
    "Restore it from version control, or delete it to have a new one written. "
    "If it never was a lock file, give build_lock another path."
)

# By the group's name.
Lock = dict[str, dict[str, Any]]


def read_lock(path: Path | None) -> Lock:
    """In the form that may be shown, whichever release wrote it."""
    if not path:
        return {}
    lock: Lock = {}
    for name, locked in _stored_groups(path).items():
        try:
            entry = _entry(locked, locked["hosts"])
        except (TypeError, AttributeError, LookupError):
            raise DamagedFile(f"{path} is damaged: the recipe of {name} cannot be read.", _REMEDY) from None
        if name != entry_name(locked["recipe"]["name"], locked["key"]):
            raise DamagedFile(f"{path} is damaged: the name, key and recipe of {name} do not fit together.", _REMEDY)
        # Groups that only a password kept apart are one now.
        name = entry_name(entry["recipe"]["name"], entry["key"])
        lock[name] = {**entry, "hosts": sorted(entry["hosts"] + lock.get(name, {}).get("hosts", []))}
    return lock


def is_written(path: Path, lock: Lock) -> bool:
    """An earlier release's file may say the same, and still hold a secret."""
    return lock == _stored_groups(path)


def write_lock(path: Path, lock: Lock) -> None:
    text = json.dumps({"format": FORMAT, "groups": lock}, indent=2, sort_keys=True) + "\n"
    try:
        write_atomically(str(path.resolve()), text)
    except OSError as error:
        raise FleetError(f"build_lock: cannot write {path}: {error.strerror}.") from None


def packages_for(lock: Lock, identity: Identity) -> list[str]:
    """The versions with which a locked build is made again."""
    keys = (identity.key,) if identity.missed else (identity.key, identity.former_key)
    found = [lock[name] for name in (entry_name(identity.name, key) for key in keys) if name in lock]
    return list(found[0]["packages"]) if found else []


def drift(lock: Lock, identity: Identity, holding: Holding, host: str, other_recipes: Collection[str]) -> list[str]:
    """How what this host would get differs from what the lock has for it."""
    own, manifest = [locked for locked in lock.values() if host in locked["hosts"]], holding.manifest
    if holding.name not in lock or (own and host not in lock[holding.name]["hosts"]):
        # A recipe that the list no longer has may be the one that this one replaces.
        replaced = next((locked["recipe"] for locked in own if locked["recipe"]["name"] not in other_recipes), None)
        if replaced and "engine" not in replaced:
            return [*differences(identity.former_parts, replaced), *holding.changes]
        return differences(identity.parts, replaced) if replaced else []
    locked = lock[holding.name]
    if manifest is None or all(manifest[key] == locked[key] for key in _CONTENTS if key in manifest and key in locked):
        return []
    return differences({"packages": public_requirements(manifest["packages"])}, {"packages": locked["packages"]}) or [
        "the store holds another build, with other checksums"
    ]


def updated(lock: Lock, results: Iterable[tuple[str, Manifest, list[str]]]) -> Lock:
    """Each result is a group's name, its manifest, and the hosts that have it now. Other hosts keep their entries."""
    results = list(results)
    done = {host for name, manifest, hosts in results for host in hosts}
    new = {name: {**locked, "hosts": sorted(set(locked["hosts"]) - done)} for name, locked in lock.items()}
    for name, manifest, hosts in results:
        kept = new.get(name, {}).get("hosts", [])
        new[name] = _entry(manifest, kept + hosts)
    return {name: locked for name, locked in new.items() if locked["hosts"]}


def _stored_groups(path: Path) -> Lock:
    stored = read_record(str(path), _SHAPE, _REMEDY, FORMAT)
    return dict(stored["groups"]) if stored else {}


def _entry(manifest: Manifest, hosts: list[str]) -> dict[str, Any]:
    public = {**public_manifest(manifest), "key": current_key(manifest)}
    return {**{key: public[key] for key in _FROM_THE_MANIFEST if key in public}, "hosts": sorted(hosts)}
