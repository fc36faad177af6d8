"""The lock file: which version each host was given, for version control."""

from __future__ import annotations

import difflib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils.errors import FleetError
from ...module_utils.files import write_atomically
from ...module_utils.records import DamagedFile, has_shape, read_record
from ..planning.disclosure import public_manifest
from ..planning.key import differences
from ..planning.model import Identity
from ..records import from_data, to_data
from ..rollouts.model import Course, Version
from ..rollouts.pruning import needed_for
from .former_entries import current_key
from .store import TWIN, Manifest, entry_name
from .versions import version_in

FORMAT = 1
# Release 0.2.0 wrote only the first of these.
_CONTENTS = ("files", "links", "modes")
_KEPT = ("version", "key", "recipe", "packages", "stored_at", "rollout", *_CONTENTS)
_GROUP = {"key": str, "recipe": {"name": str}, "packages": [str], "files": dict, "hosts": [str]}
_SHAPE = {"format": int, "groups": {str: _GROUP}}
_REMEDY = (
    "Restore it from version control, or delete it to have a new one written. "
    "If it never was a lock file, give build_lock another path."
)

Entry = dict[str, Any]
# By the name of the version's folder in the store.
Lock = dict[str, Entry]


@dataclass(frozen=True)
class Given:
    """Hosts that have a version now. There is no `manifest` where the store lacks it."""

    recipe: str
    version: Version
    hosts: tuple[str, ...]
    course: Course | None = None
    manifest: Manifest | None = None


def read_lock(path: Path | None) -> Lock:
    """In the form that may be shown, whichever release wrote it."""
    entries = []
    for name, locked in _stored_groups(path).items() if path else ():
        try:
            entries.append(_entry(locked, locked["hosts"]))
            course_in(locked)
        except (TypeError, AttributeError, LookupError, ValueError):
            raise DamagedFile(f"{path} is damaged: the entry {name} cannot be read.", _REMEDY) from None
        if name.partition(TWIN)[0] != entry_name(locked["recipe"]["name"], locked["key"]):
            raise DamagedFile(f"{path} is damaged: the name, key and recipe of {name} do not fit together.", _REMEDY)
    return _named(entries)


def is_written(path: Path, lock: Lock) -> bool:
    """An earlier release's file may say the same, and still hold a secret."""
    return lock == _stored_groups(path)


def write_lock(path: Path, lock: Lock) -> None:
    try:
        write_atomically(str(path.resolve()), _text(lock))
    except OSError as error:
        raise FleetError(f"build_lock: cannot write {path}: {error.strerror}.") from None


def diff(path: Path, old: Lock, new: Lock) -> list[str]:
    """Without each file's checksum and the earlier versions, which would bury the rest."""

    def brief(entry: Entry) -> Entry:
        held = entry.get("rollout", {}).get("held")
        shown = {key: value for key, value in entry.items() if key not in (*_CONTENTS, "rollout")}
        return {**shown, "rollout": {"held": held}} if held else shown

    def lines(lock: Lock) -> list[str]:
        return _text({name: brief(entry) for name, entry in lock.items()}).splitlines()

    return list(difflib.unified_diff(lines(old), lines(new), str(path), f"{path} afterwards", lineterm=""))


def entries_for(lock: Lock, recipe: str, key: str | None = None) -> list[Entry]:
    return [one for one in lock.values() if one["recipe"]["name"] == recipe and key in (None, one["key"])]


def course_in(entry: Entry) -> Course | None:
    if "rollout" not in entry:
        return None
    if not has_shape(entry["rollout"], {"at": str, "trail": [{"name": str, "key": str}], "held": [str], "only": [str]}):
        raise ValueError
    return from_data(Course, entry["rollout"]).checked()


def needed_by(lock: Lock, recipe: str, pythons: Iterable[str]) -> set[Version]:
    """What pruning must spare. A wheel of release 0.2.0 has a name for each interpreter."""
    entries = entries_for(lock, recipe)
    versions = {version_in(one, python) for python in ("", *pythons) for one in entries}
    return versions | needed_for(filter(None, map(course_in, entries)))


def packages_for(lock: Lock, identity: Identity) -> list[str]:
    """The versions with which a locked build is made again."""
    keys = (identity.key,) if identity.missed else (identity.key, identity.former_key)
    return next((list(one["packages"]) for key in keys for one in entries_for(lock, identity.name, key)), [])


def drift(
    lock: Lock,
    identity: Identity,
    gets: Version,
    python: str,
    host: str,
    others: Collection[str],
    changes: Sequence[str],
) -> list[str]:
    """How what a host `gets` differs from what the lock has for it. `others` are the host's other recipes.

    `changes` are those that the key of release 0.2.0 does not show.
    """
    own, alike = [one for one in lock.values() if host in one["hosts"]], entries_for(lock, identity.name, gets.key)
    if not alike or (own and not any(one in own for one in alike)):
        # A recipe that the list no longer has may be the one that this one replaces.
        replaced = next((one["recipe"] for one in own if one["recipe"]["name"] not in others), None)
        if replaced and "engine" not in replaced:
            return [*differences(identity.former_parts, replaced), *changes]
        return differences(identity.parts, replaced) if replaced else []
    names = [version_in(one, python).name for one in alike]
    return [f"{gets.name} is another build than {names[0]}, with other checksums"] * (gets.name not in ("", *names))


def updated(lock: Lock, results: Iterable[Given], recipes: Mapping[str, Collection[str]]) -> Lock:
    """Other hosts keep their entries. `recipes` has all of a host's, where any other that it had has been replaced."""
    entries = [dict(one) for one in lock.values()]
    for given in results:
        same = [one for one in entries if one["recipe"]["name"] == given.recipe and _is_of(one, given)]
        for one in entries:
            name = one["recipe"]["name"]
            gone = {host for host in given.hosts if name == given.recipe or name not in recipes.get(host, [name])}
            one["hosts"] = [host for host in one["hosts"] if host not in gone]
        kept = [host for one in same for host in one["hosts"]]
        courses = [given.course, *(course_in(one) for one in same if one["hosts"])]
        newest = max(filter(None, courses), key=lambda course: course.at, default=None)
        # Two stores may have the same files from builds of different days.
        settled = [one for one in same if one.get("version") and one["files"]]
        known = next(filter(None, (*settled, given.manifest, *same)), None) or _of_a_stranger(given)
        new = {**known, "version": given.version.name}
        new.update({"rollout": to_data(newest)} if newest else {})
        entries = [one for one in entries if not any(one is old for old in same)] + [_entry(new, [*kept, *given.hosts])]
    return _named(one for one in entries if one["hosts"])


def _is_of(entry: Entry, given: Given) -> bool:
    if "version" in entry:
        return bool(entry["version"] == given.version.name)
    return entry["key"] == given.version.key and entry["files"] == (given.manifest or entry)["files"]


def _of_a_stranger(given: Given) -> Entry:
    return {"key": given.version.key, "recipe": {"name": given.recipe}, "packages": [], "files": {}}


def _named(entries: Iterable[Entry]) -> Lock:
    lock: Lock = {}
    for entry in sorted(entries, key=lambda one: one.get("version", "")):
        name = entry_name(entry["recipe"]["name"], entry["key"])
        if name in lock and lock[name].get("version") != entry.get("version"):
            name += TWIN + entry["version"]
        # Groups that only a password kept apart are one now.
        lock[name] = {**entry, "hosts": sorted(entry["hosts"] + lock.get(name, {}).get("hosts", []))}
    return lock


def _text(lock: Lock) -> str:
    return json.dumps({"format": FORMAT, "groups": lock}, indent=2, sort_keys=True) + "\n"


def _stored_groups(path: Path) -> Lock:
    stored = read_record(str(path), _SHAPE, _REMEDY, FORMAT)
    return dict(stored["groups"]) if stored else {}


def _entry(manifest: Manifest, hosts: list[str]) -> Entry:
    public = {**public_manifest(manifest), "key": current_key(manifest)}
    builder = {"builder": {"name": public["builder"]["name"]}} if "builder" in public else {}
    # A result of release 0.2.0 is known by its files alone.
    kept = [key for key in _KEPT if key in public and (public.get("format") != 1 or key not in _CONTENTS[1:])]
    return {**{key: public[key] for key in kept}, **builder, "hosts": sorted(hosts)}
