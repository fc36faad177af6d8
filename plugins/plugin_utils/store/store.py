"""The controller's store: results by build key, bootstrapped Bazels and memory profiles."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...module_utils import scratch
from ...module_utils.artifacts import layout, manifests
from ...module_utils.errors import FleetError
from ...module_utils.files import file_sha256, read_text, write_atomically
from ...module_utils.records import TEXT, DamagedFile
from . import first_format

DEFAULT_FOLDER = "~/.local/share/edgebuild/store"

Manifest = dict[str, Any]

_ABOUT_THE_BUILD = {
    "key": TEXT,
    "recipe": {"name": TEXT},
    "packages": [TEXT],
    "libraries": {TEXT: TEXT},
    "builder": {"name": TEXT},
    "stored_at": TEXT,
}
_SHAPES = {
    1: {**_ABOUT_THE_BUILD, "files": {TEXT: TEXT}, "executables": [TEXT]},
    2: {**_ABOUT_THE_BUILD, **layout.SHAPE},
}


def entry_name(name: str, key: str) -> str:
    return f"{name}-{key[:16]}"


def read_manifest(entry: Path) -> Manifest | None:
    """None where nothing is stored."""
    if not entry.exists():
        return None
    manifest = manifests.read(str(entry), _SHAPES, _remedy(entry))
    if manifest["format"] == 1 and (contradiction := first_format.contradiction(manifest)):
        raise DamagedFile(f"{entry / layout.MANIFEST} is damaged: {contradiction}.", _remedy(entry))
    return manifest


def write_manifest(entry: Path, manifest: Manifest) -> None:
    manifests.write(str(entry), manifest, layout_of(manifest))


def layout_of(manifest: Manifest) -> dict[str, Any]:
    if manifest["format"] == 1:
        return layout.of_format_1(manifest["files"], manifest["executables"])
    return {name: manifest[name] for name in layout.SHAPE}


def verify(entry: Path, manifest: Manifest) -> None:
    """Links and modes are installed from the manifest, so a copy of the store need not keep them."""
    for place, sha256 in manifest["files"].items():
        found = file_sha256(str(entry / place)) if os.path.isfile(entry / place) else None
        if found != sha256:
            reason = f"{place} has the sha256 {found}, not {sha256}" if found else f"{place} is missing"
            raise DamagedFile(f"The stored result {entry} is damaged: {reason}.", _remedy(entry))


def cache_password(store: Path) -> str:
    """Made on first use. It goes into a URL as it is."""
    path = store / "cache-password"
    if not path.exists():
        store.mkdir(parents=True, exist_ok=True)
        write_atomically(str(path), secrets.token_hex(16) + "\n", 0o600)
    if not re.fullmatch(r"[A-Za-z0-9_.~-]{8,}", password := (read_text(str(path)) or "").strip()):
        raise FleetError(
            f"{path} is damaged: it does not hold the cache's password.",
            "Delete it. The next build makes a new one and gives it to the cache, which keeps its contents.",
        )
    return password


def sweep(store: Path) -> None:
    """Removes the partial copies of controllers that were killed."""
    for folder in (store, store / "bazel", *store.glob("bazel/*"), *store.glob("profiles/*")):
        scratch.sweep(str(folder))


@contextmanager
def new_entry(entry: Path, manifest: Manifest) -> Iterator[Path]:
    """A folder to put the manifest's files in, each named for its checksum. The entry appears whole or not at all."""
    # A host names the places, and must not be able to write elsewhere on the controller.
    layout.Assembly().add_tree(manifest)
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with scratch.scratch_folder(str(entry.parent)) as folder:
            copies, staged = Path(folder, "copies"), Path(folder, "entry")
            copies.mkdir()
            yield copies
            _lay_out(staged, manifest, copies)
            write_manifest(staged, manifest)
            os.sync()
            # Another controller may have stored the same build meanwhile.
            if not entry.exists():
                staged.rename(entry)
    except OSError as error:
        raise FleetError(
            f"Cannot write {entry} on the controller: {error.strerror}.",
            "Set build_store to a writable folder with room, and run the same command again.",
        ) from None


def _lay_out(folder: Path, manifest: Manifest, copies: Path) -> None:
    folder.mkdir()
    arrived, placed = set(os.listdir(copies)), dict[str, Path]()
    for place in layout.places_of(manifest):
        is_folder = place not in manifest["files"] and place not in manifest["links"]
        (folder / place if is_folder else (folder / place).parent).mkdir(parents=True, exist_ok=True)
    for place, sha256 in manifest["files"].items():
        if sha256 in placed:
            shutil.copyfile(placed[sha256], folder / place)
        elif sha256 in arrived:
            placed[sha256] = (copies / sha256).rename(folder / place)
    try:
        verify(folder, manifest)
    except DamagedFile:
        raise FleetError("The copy from the builder was damaged on its way.", "Run the same command again.") from None
    # For those who read the store by hand, where its file system has such things.
    with suppress(OSError):
        for place in manifest["files"]:
            (folder / place).chmod(int(manifest["modes"][place], 8) & 0o777 | 0o400)
        for place, text in manifest["links"].items():
            (folder / place).symlink_to(text)


def _remedy(entry: Path) -> str:
    return f"Delete the folder {entry}, and run build.yml again."
