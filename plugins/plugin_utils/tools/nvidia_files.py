"""Files that the user fetches from NVIDIA, found by name on the controller."""

from __future__ import annotations

import os
from pathlib import Path

from ...module_utils.errors import FleetError
from ...module_utils.files import expand, file_sha256
from ...module_utils.versions import version_tuple
from .. import values
from .cuda_request import Source
from .cuda_supply import Archive, NamedFile

# A .deb, and gzip.
_SIGNATURES = (b"!<arch>\n", b"\x1f\x8b")


def search_folders(files: object, inventory_dir: str | None, mirror: object) -> list[str]:
    """cuda_files, which may be relative to the inventory, then build_mirror if that is a folder."""
    given = os.path.expanduser(values.text(files or "files", "cuda_files"))
    folders = [os.path.join(inventory_dir or "", given), os.path.expanduser(values.text(mirror or "", "build_mirror"))]
    return [os.path.abspath(folder) for folder in folders if folder and "://" not in folder]


def sources_of(archive: Archive, folders: list[str]) -> tuple[list[Source], list[FleetError]]:
    """Those at hand, and a request for each of the others."""
    sources, requests = [], []
    for file in archive.files:
        try:
            sources.append(_find(file, archive.label, folders) if isinstance(file, NamedFile) else file)
        except FleetError as error:
            requests.append(error)
    return sources, requests


def _find(file: NamedFile, label: str, folders: list[str]) -> Source:
    where = f"Download it from {file.url}" if file.url else "Get it from developer.nvidia.com, with an NVIDIA login"
    found = [Path(path) for folder in folders for path in expand(folder, file.pattern) if os.path.isfile(path)]
    if not found:
        raise FleetError(
            f"{label} needs the file {file.pattern}, which is not on the controller.",
            f"{where}, and put it into {folders[0]}, or name its folder in cuda_files.",
        )
    path = max(found, key=lambda each: version_tuple(each.name.partition("_")[2]))
    try:
        with path.open("rb") as stream:
            if not stream.read(8).startswith(_SIGNATURES):
                raise FleetError(f"{path} is not an archive; it may be NVIDIA's login page.", f"{where}.")
        return {"name": path.name, "path": str(path), "sha256": file_sha256(str(path))}
    except OSError as error:
        raise FleetError(f"Cannot read {path} on the controller: {error.strerror}.") from None
