"""The controller's store of checked downloads, shared by all forks and all runs.

A file is named by its sha256. For a git source, a small file named by the commit holds the sha256 of its tar.
"""

from __future__ import annotations

import fcntl
import os
import re
import shutil
import tarfile
import time
import zlib
from collections.abc import Sequence
from pathlib import Path

from ...module_utils.errors import FleetError
from ...module_utils.files import file_sha256, read_text, write_atomically
from ...module_utils.scratch import scratch_folder, sweep
from . import git
from .clients import OriginError
from .origins import Origin, origins_of
from .sources import Source

DEFAULT_FOLDER = "~/.cache/edgebuild/downloads"
FORMAT = 1
RETRY_PAUSES_S = (1.0, 4.0)
_SHA256 = "[0-9a-f]{64}"


class DownloadCache:
    def __init__(self, folder: str = "", retry_pauses_s: Sequence[float] = RETRY_PAUSES_S) -> None:
        self._folder = Path(os.path.abspath(os.path.expanduser(folder or DEFAULT_FOLDER))) / f"format-{FORMAT}"
        self._retry_pauses_s = retry_pauses_s

    def checksum_of(self, source: Source) -> str | None:
        """Unknown only for a commit that was never fetched."""
        noted = source.sha256 or read_text(str(self._folder / _key(source))) or ""
        return noted if re.fullmatch(_SHA256, noted) else None

    def checksums(self) -> set[str]:
        """Of all that was ever fetched."""
        return {path.name for path in self._folder.glob("*") if re.fullmatch(_SHA256, path.name)}

    def find(self, source: Source) -> Path | None:
        """The cached file, if it is intact. Writes nothing."""
        checksum = self.checksum_of(source) or ""
        entry = self._folder / checksum
        return entry if os.path.isfile(entry) and file_sha256(str(entry)) == checksum else None

    def fetch(self, source: Source, mirror: str = "") -> tuple[Path, bool]:
        """The cached file, and whether this call had to get it."""
        try:
            sweep(str(self._folder))
            if entry := self.find(source):
                return entry, False
            self._folder.mkdir(parents=True, exist_ok=True)
            with (self._folder / f"{_key(source)}.lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if entry := self.find(source):
                    return entry, False
                return self._fetch_from_any(source, origins_of(source, mirror)), True
        except OSError as error:
            raise FleetError(
                f"Cannot keep {source.name} in {self._folder} on the controller: {error.strerror}.",
                "Set build_download_cache to a writable folder with room for it.",
            ) from None

    def _fetch_from_any(self, source: Source, origins: list[Origin]) -> Path:
        reasons = []
        for origin in origins:
            try:
                return self._fetch_with_retries(source, origin)
            except OriginError as error:
                reasons.append(f"{origin.label}: {error}")
        raise FleetError(
            f"Could not get {source.name}. Tried {'; '.join(reasons)}.",
            "Check the controller's network and proxy settings, or put the file into a folder and name that "
            "in build_mirror.",
            origins=reasons,
        )

    def _fetch_with_retries(self, source: Source, origin: Origin) -> Path:
        for pause_s in self._retry_pauses_s:
            try:
                return self._fetch_once(source, origin)
            except OriginError as error:
                if not error.transient:
                    raise
            time.sleep(pause_s)
        return self._fetch_once(source, origin)

    def _fetch_once(self, source: Source, origin: Origin) -> Path:
        with scratch_folder(str(self._folder)) as scratch:
            fetched = origin.fetch(Path(scratch))
            checksum = file_sha256(str(fetched))
            if source.sha256 and checksum != source.sha256:
                raise OriginError(f"its sha256 is {checksum}, not {source.sha256}")
            if not source.sha256 and _commit_of(fetched) != source.commit:
                raise OriginError(f"it is not a complete `git archive` of commit {source.commit}")
            if source.is_with_submodules and not origin.is_git and git.lacks_submodules(fetched):
                raise OriginError("it lacks the commit's submodules")
            entry = fetched.replace(self._folder / checksum)
        if not source.sha256:
            write_atomically(str(self._folder / _key(source)), checksum)
        return entry


def add_to_mirror(entry: Path, dest: Path) -> bool:
    """Says whether the mirror lacked this cached file."""
    if dest.is_file() and file_sha256(str(dest)) == entry.name:
        return False
    try:
        dest.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(str(dest.parent)) as scratch:
            shutil.copyfile(entry, Path(scratch, dest.name)).replace(dest)
    except OSError as error:
        raise FleetError(f"build_mirror: cannot write {dest}: {error.strerror}.") from None
    return True


def _key(source: Source) -> str:
    form = ".whole" * source.is_with_submodules + ".tar" + ".gz" * source.name.endswith("gz")
    return source.sha256 or f"{source.commit}{form}.sha256"


def _commit_of(path: Path) -> str | None:
    """The commit that git wrote into the tar's header, provided that the tar reads to its end."""
    try:
        with tarfile.open(path) as archive:
            archive.getmembers()
            return archive.pax_headers.get("comment")
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        return None
