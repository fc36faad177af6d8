"""Results and lock entries from before a URL's password was left out of the build key."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from ...module_utils.errors import FleetError
from ..planning.key import digest, without_logins
from . import store


def current_key(record: dict[str, Any]) -> str:
    """Of a manifest or a lock's entry. Only one whose key is the digest of its `recipe` holds the parts themselves."""
    return digest(without_logins(record["recipe"])) if digest(record["recipe"]) == record["key"] else record["key"]


def find_entry(folder: Path, name: str) -> Path:
    """Where a group's result is, or is to be put."""
    recipe = name.rpartition("-")[0]
    others = [] if (folder / name).exists() or not folder.is_dir() else sorted(folder.iterdir())
    # Later releases have a link to each of their entries, which spares the reading of its manifest.
    linked = {link.resolve().name for link in folder.glob(f"versions/{recipe}/*")} if others else set()
    others = [entry for entry in others if entry.name not in linked]
    for entry in (entry for entry in others if store.recipe_of(entry.name) == recipe and store.TWIN not in entry.name):
        with suppress(FleetError):  # Another group's damage is that group's problem.
            if (manifest := store.read_manifest(entry)) and store.entry_name(recipe, current_key(manifest)) == name:
                return entry
    return folder / name
