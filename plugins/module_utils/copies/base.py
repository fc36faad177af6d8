"""Brings a copy into line with its board's listing. The disk itself is the record, so any run can go on from it.

Nothing is written in place, since the layer has hard links to these files.
"""

from __future__ import absolute_import, division, print_function

import ctypes
import os
import shutil
import stat
import tarfile

from ..errors import FleetError
from ..files import make_dirs, read_text, remove_tree, write_atomically
from ..governor.task import digest_of
from ..records import TEXT as ANY_TEXT
from ..records import read_or_set_aside, sealed
from .entries import FILE, FOLDER, LINK, TEXT

MYPY = False
if MYPY:
    from typing import Any, List, Optional  # noqa: F401

    from .entries import Folders, Listing  # noqa: F401


def recorded(path):
    # type: (str) -> str
    """What the base or the layer was made from, or "" while it is not whole."""
    record = read_or_set_aside(path, {"format": int, "made_from": ANY_TEXT}, lambda warning: None)
    return str(record["made_from"]) if record else ""


def record(path, made_from):
    # type: (str, str) -> None
    descriptor = os.open(os.path.dirname(path), os.O_RDONLY)
    ctypes.CDLL(None).syncfs(descriptor)
    os.close(descriptor)
    write_atomically(path, sealed({"format": 1, "made_from": made_from}))


def align(folders, listing):
    # type: (Folders, Listing) -> List[str]
    """Deletes what differs, and makes what needs no transfer. Gives the files that are still lacking."""
    _check(listing)
    make_dirs(folders.base)
    wrong, present = [], set()
    for folder, subfolders, files in os.walk(folders.base):
        for path in (os.path.join(folder, name) for name in subfolders + files):
            name = path[len(folders.base) :]
            if _matches(path, listing.get(name)):
                present.add(name)
            else:
                wrong.append(path)
    absent = sorted(set(listing) - present)
    if wrong or absent:
        remove_tree(folders.base_record)
    for path in reversed(wrong):
        remove_tree(path)
    for name in absent:
        _make(folders.base + name, listing[name])
    lacking = [name for name in absent if listing[name][0] == FILE]
    if not lacking:
        digest = digest_of(listing)
        if recorded(folders.base_record) != digest:
            record(folders.base_record, digest)
    return lacking


def receive(folders, listing, parcel):
    # type: (Folders, Listing, str) -> None
    """From tar archives that follow each other. A file that has changed since it was listed stays lacking."""
    partial = os.path.join(folders.incoming, "partial")
    with tarfile.open(parcel, "r:", ignore_zeros=True) as archive:
        for member in archive:
            entry = listing.get("/" + member.name, [])
            if member.isreg() and entry[:2] == [FILE, member.size] and int(member.mtime) <= entry[2]:
                with open(partial, "wb") as stream:
                    shutil.copyfileobj(archive.extractfile(member), stream, 1 << 20)  # type: ignore[arg-type]
                os.chmod(partial, 0o755 if entry[3] else 0o644)
                os.utime(partial, (entry[2], entry[2]))
                os.rename(partial, os.path.join(folders.base, member.name))
    os.remove(parcel)


def _check(listing):
    # type: (Listing) -> None
    """So that nothing is written through a link, or outside."""
    for name in listing:
        folder = os.path.dirname(name)
        if name != "/" + os.path.normpath(name).lstrip("/") or not (folder == "/" or listing.get(folder) == [FOLDER]):
            raise FleetError("The board's listing has %s, which is in none of its folders." % name)


def _matches(path, entry):
    # type: (str, Optional[List[Any]]) -> bool
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return entry == [LINK, os.readlink(path)]
    if stat.S_ISDIR(status.st_mode):
        return entry == [FOLDER]
    if entry and entry[0] == TEXT:
        return bool(read_text(path) == entry[1])
    return entry == [FILE, status.st_size, int(status.st_mtime), bool(status.st_mode & 0o111)]


def _make(path, entry):
    # type: (str, List[Any]) -> None
    if entry[0] == FOLDER:
        os.mkdir(path, 0o755)
    elif entry[0] == LINK:
        os.symlink(entry[1], path)
    elif entry[0] == TEXT:
        write_atomically(path, entry[1])
