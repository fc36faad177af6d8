"""Stored results as one archive, for a builder that is to build against them."""

from __future__ import annotations

import tarfile
from collections.abc import Sequence
from pathlib import Path

from ...module_utils.errors import FleetError
from . import store


def pack(entries: Sequence[str], wheels_folder: str, target: Path) -> None:
    """The same results always give the same file. What their wheels require is left to pip."""
    members: dict[str, tuple[tarfile.TarInfo, Path | None]] = {}
    for entry in map(Path, entries):
        if not (manifest := store.read_manifest(entry)):
            name = store.recipe_of(entry.name)
            raise FleetError(
                f"This build needs {name}, which the store lacks.", f"Run build.yml until {name} is stored."
            )
        store.verify(entry, manifest)
        tree = store.layout_of(manifest)
        for place in sorted(set(tree["files"]).difference(tree["required"])):
            member = tarfile.TarInfo(
                f"needs/{wheels_folder}/{Path(place).name}" if place in tree["wheels"] else f"needs/{place}"
            )
            member.size, member.mode = (entry / place).stat().st_size, int(tree["modes"][place], 8) & 0o777
            members[member.name] = member, entry / place
        for place, text in sorted(tree["links"].items()):
            member = tarfile.TarInfo(f"needs/{place}")
            member.type, member.linkname = tarfile.SYMTYPE, text
            members[member.name] = member, None
    with tarfile.open(target, "w") as tar:
        for member, path in members.values():
            with open(path or "/dev/null", "rb") as stream:
                tar.addfile(member, stream)
