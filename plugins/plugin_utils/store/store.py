"""The controller's store: results by build key, bootstrapped Bazels and memory profiles."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...module_utils import scratch
from ...module_utils.artifacts import layout, manifests
from ...module_utils.artifacts.stamps import Stamps
from ...module_utils.credentials import script_secrets
from ...module_utils.errors import FleetError
from ...module_utils.files import file_sha256, read_text, write_atomically
from ...module_utils.records import TEXT, DamagedFile, read_record, sealed
from . import first_format

DEFAULT_FOLDER = "~/.local/share/edgebuild/store"
# Before its version, in the folder's name of a second build of one key.
TWIN = "@"
_PASSED = layout.OURS + "passed.json"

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


def recipe_of(name: str) -> str:
    """Of an entry's name."""
    return name.partition(TWIN)[0].rpartition("-")[0]


def link_to(entry: Path, version: str) -> Path:
    return entry.parent / "versions" / recipe_of(entry.name) / version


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


def layout_of(manifest: Mapping[str, Any]) -> dict[str, Any]:
    if manifest["format"] == 1:
        return layout.of_format_1(manifest["files"], manifest["executables"])
    return {name: manifest[name] for name in layout.SHAPE}


def verify(entry: Path, manifest: Manifest, reads_all: bool = False) -> None:
    """Links and modes are installed from the manifest, so a copy of the store need not keep them."""
    stamps = Stamps(str(entry), reads_all)
    wrong = [place for place, sha256 in manifest["files"].items() if not stamps.is_right(place, sha256)]
    stamps.save()
    for place in wrong[:1]:
        found = file_sha256(str(entry / place)) if os.path.isfile(entry / place) else None
        reason = f"{place} has the sha256 {found}, not {manifest['files'][place]}" if found else f"{place} is missing"
        raise DamagedFile(f"The stored result {entry} is damaged: {reason}.", _remedy(entry))


def last_passed(entry: Path) -> dict[str, Any]:
    """How the version was last tested on a host. The recipe may since have gone on to another test."""
    with suppress(DamagedFile):
        shape = {"smoke_test": TEXT, "python": TEXT, "uses_cuda": bool}
        return read_record(str(entry / _PASSED), shape, "") or {}
    return {}


def note_passed(entry: Path, passed: dict[str, Any]) -> None:
    if passed["smoke_test"] and last_passed(entry) != {"format": 1, **passed}:
        with suppress(OSError):  # A store may be read-only.
            mode = 0o600 if script_secrets(passed["smoke_test"]) else 0o644
            write_atomically(str(entry / _PASSED), sealed({"format": 1, **passed}), mode)


def remove(entry: Path, version: str, check_mode: bool) -> str:
    """Gives the reason why it stays instead."""
    tree = layout_of(read_manifest(entry) or {})
    ours = layout.places_of(tree).union(layout.folders_of(tree), [layout.MANIFEST])
    stamps, places = Stamps(str(entry), reads_all=True), [str(path.relative_to(entry)) for path in entry.rglob("*")]
    for place in (place for place in sorted(places) if not place.startswith(layout.OURS)):
        if place not in ours or (place in tree["files"] and not stamps.is_right(place, tree["files"][place])):
            return f"nothing proves that {place} is the collection's"
    if entry.is_symlink():
        return "it is a link"
    if not check_mode:
        with scratch.scratch_folder(str(entry.parent)) as doomed:
            entry.rename(Path(doomed, "entry"))
        if (link := link_to(entry, version)).is_symlink() and not link.exists():
            link.unlink()
    return ""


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
    tree = layout_of(manifest)
    layout.Assembly().add_tree(tree)
    if not layout.VERSION.match(manifest["version"]):
        raise FleetError(f"'{manifest['version']}' is not a version's name.")
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with scratch.scratch_folder(str(entry.parent)) as folder:
            copies, staged = Path(folder, "copies"), Path(folder, "entry")
            copies.mkdir()
            yield copies
            _lay_out(staged, tree, copies)
            write_manifest(staged, manifest)
            os.sync()
            # Another controller may have stored the same build meanwhile.
            if not entry.exists():
                staged.rename(entry)
        with suppress(OSError):  # Nothing depends on the link.
            (link := link_to(entry, manifest["version"])).parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(f"../../{entry.name}")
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
    # For those who read the store by hand, where its file system has such things.
    with suppress(OSError):
        for place in manifest["files"]:
            (folder / place).chmod(int(manifest["modes"][place], 8) & 0o777 | 0o400)
        for place, text in manifest["links"].items():
            (folder / place).symlink_to(text)
    try:
        verify(folder, manifest, reads_all=True)
    except DamagedFile:
        raise FleetError("The copy from the host was damaged on its way.", "Run the same command again.") from None


def _remedy(entry: Path) -> str:
    return f"Delete the folder {entry}, and run build.yml again."
