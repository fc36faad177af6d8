"""A folder as a source: a snapshot of what git would not ignore, and the part of it that a builder lacks."""

from __future__ import annotations

import json
import os
import re
import shutil
import stat
import tarfile
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from ...module_utils import programs
from ...module_utils.errors import FleetError
from ...module_utils.files import file_sha256
from ...module_utils.jobs.kept_files import AGES, LISTING
from ...module_utils.ledger import to_text
from ...module_utils.sizes import format_size

_MOST_FILES, _MOST_MB = 200_000, 4096
# A checkout or a copy writes its files in any order, with less than this between them.
_SAME_TIME_S = 2
_OF_SETUPTOOLS = re.compile(r"(?s)(.*?)/build/(?:lib|temp|bdist|scripts)(?:[.-][^/]*)?/.*")
_OF_A_PACKAGE = ("setup.py", "pyproject.toml")
_LIST = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]


def snapshot(folder: Path, left_out: Collection[Path], into: Path) -> str:
    """Copies each file under its checksum, so that a later edit is no part of this run. Gives the listing's."""
    if not folder.is_dir():
        remedy = "A path starts at the recipe's own folder. Give an archive as {path: FILE, sha256: CHECKSUM}."
        raise FleetError(f"source: {folder} is not a folder on the controller.", remedy)
    try:
        paths = [path for path in _files_in(folder) if not any(map(path.is_relative_to, left_out))]
        files = {path: path.lstat() for path in paths if not _is_left_over(path, folder)}
        _check_size(folder, files.values())
        names = {path: to_text(str(path.relative_to(folder))) for path in files}
        # Under a strict umask no file is readable by others, and none is meant to be more private than the rest.
        readers = max((one.st_mode & 0o044 for one in files.values() if not stat.S_ISLNK(one.st_mode)), default=0)
        listing = {names[path]: _take(path, status.st_mode, folder, into, readers) for path, status in files.items()}
        ages = _ages({names[path]: status.st_mtime for path, status in files.items()})
    except OSError as error:
        raise FleetError(f"source: cannot copy {error.filename}: {error.strerror}.") from None
    (into / AGES).write_text(json.dumps(ages))
    (into / LISTING).write_text(json.dumps(listing, sort_keys=True))
    return file_sha256(str(into / LISTING))


def pack_changes(snapshot_folder: Path, held: Collection[str], target: Path) -> None:
    with tarfile.open(target, "w:gz", compresslevel=1) as tar:
        for name in sorted(set(os.listdir(snapshot_folder)).difference(held)):
            tar.add(snapshot_folder / name, name)


def _files_in(folder: Path) -> Iterator[Path]:
    for path in (folder / name for name in sorted(set(_listed(folder).split("\0")) - {""})):
        if path.parent.resolve() != path.parent:
            # git still lists what was there before a link took the folder's place.
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir() and (path / ".git").exists():
            yield from _files_in(path)
        elif path.is_dir() and not any(path.iterdir()):
            raise FleetError(
                f"source: the submodule {path} is empty.", "Run `git submodule update --init --recursive`."
            )


def _listed(folder: Path) -> str:
    """Outside a repository, or in one that ignores the whole folder, its own .gitignore files still count."""
    programs.require("git")
    if programs.attempt(["git", "check-ignore", "--quiet", "."], str(folder)).status == 1:
        return programs.run(["git", *_LIST], folder=str(folder))
    with tempfile.TemporaryDirectory() as empty:
        programs.run(["git", "init", "--quiet", "--bare", "--template=", empty])
        return programs.run(["git", f"--git-dir={empty}", "--work-tree=.", *_LIST], folder=str(folder))


def _is_left_over(path: Path, folder: Path) -> bool:
    """From a build on the controller. setuptools would put it into the wheel as it is."""
    found = _OF_SETUPTOOLS.fullmatch(f"/{path.relative_to(folder)}")
    is_of_a_package = found and any(Path(f"{folder}{found[1]}", name).exists() for name in _OF_A_PACKAGE)
    return bool(is_of_a_package) or path.name == "CMakeCache.txt" or path.parent.name == "__pycache__"


def _check_size(folder: Path, files: Collection[os.stat_result]) -> None:
    size_mb = sum(status.st_size for status in files) >> 20
    if not files:
        raise FleetError(f"source: {folder} has no file that git would not ignore.")
    if len(files) > _MOST_FILES or size_mb > _MOST_MB:
        raise FleetError(
            f"source: {folder} has {len(files):,} files of {format_size(size_mb)} together, "
            f"and the limits are {_MOST_FILES:,} and {format_size(_MOST_MB)}.",
            "List what the build does not need in a .gitignore.",
        )


def _ages(dates: dict[str, float]) -> dict[str, int]:
    """For each file, how many edits came after its own."""
    ages, age, later = {}, 0, max(dates.values())
    for name in sorted(dates, key=dates.__getitem__, reverse=True):
        age += later - dates[name] > _SAME_TIME_S
        ages[name], later = age, dates[name]
    return ages


def _take(path: Path, mode: int, folder: Path, into: Path, readers: int) -> list[str]:
    """As in git, a file is plain, executable or a link. It is private if it lacks some of the others' `readers`."""
    if stat.S_ISLNK(mode):
        target = path.readlink()
        is_inside = Path(os.path.normpath(path.parent / target)).is_relative_to(folder)
        if path.exists() and not (is_inside or target.is_absolute()):
            raise FleetError(
                f"source: the link {path} leads out of {folder}, so the builder would lack its files.",
                "Give a folder that holds both as `source` and the project as `subfolder`, or have git ignore it.",
            )
        return ["link", to_text(os.path.relpath(target, path.parent) if target.is_relative_to(folder) else str(target))]
    copy = Path(shutil.copyfile(path, into / "incoming"))
    checksum = copy.replace(into / file_sha256(str(copy))).name
    return ["private " * bool(readers & ~mode) + ("program" if mode & stat.S_IXUSR else "file"), checksum]
