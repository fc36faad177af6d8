"""Finds out what a file or a device holds."""

from __future__ import absolute_import, division, print_function

import mmap
import struct
import uuid

from .. import programs
from ..paths import raw
from ..sizes import MB
from .model import BLANK, LABEL, SWAP

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Dict  # noqa: F401

# The signature ends the first page, and ARM kernels differ in page size.
_PAGE_SIZES = (4096, 16384, 65536)
_SIGNATURE = b"SWAPSPACE2"
_HEADER = struct.Struct("=1024xIII16s16s")  # version, last page, bad pages, UUID, label
_BLKID_FOUND_NOTHING = 2
_UNKNOWN = "unrecognised data"


def read_content(path, prove_blank):
    # type: (str, bool) -> Dict[str, Any]
    """Facts for an Area. Only a reading of every byte proves it blank; without that it counts as holding data."""
    with open(raw(path), "rb") as stream:
        head = stream.read(max(_PAGE_SIZES))
        stream.seek(0, 2)
        size = stream.tell()
        facts = _swap_header(head, size)
        # A swap signature can outlive a later format, so anything else that blkid sees comes first.
        other = _other_signature(path)
        if other or not facts:
            facts = {"content": other or (BLANK if prove_blank and _all_zeros(stream) else _UNKNOWN)}
    return dict(facts, size_mb=size // MB)


def is_ours(path):
    # type: (str) -> bool
    with open(raw(path), "rb") as stream:
        return _swap_header(stream.read(max(_PAGE_SIZES)), 0).get("label") == LABEL


def _swap_header(head, size):
    # type: (bytes, int) -> Dict[str, Any]
    for page in _PAGE_SIZES:
        if head[page - len(_SIGNATURE) : page] == _SIGNATURE:
            dummy, last_page, dummy, identity, label = _HEADER.unpack_from(head)
            return {
                "content": SWAP,
                "label": label.rstrip(b"\0").decode("latin-1"),
                "intact": page == mmap.PAGESIZE and 0 <= size - (last_page + 1) * page < MB,
                "uuid": str(uuid.UUID(bytes=identity)) if identity.strip(b"\0") else "",
            }
    return {}


def _other_signature(path):
    # type: (str) -> str
    status, output, dummy = programs.attempt([programs.require("blkid"), "-p", "-o", "udev", path])
    if status not in (0, _BLKID_FOUND_NOTHING):
        return "several signatures, or data that cannot be read"
    found = dict(line.partition("=")[::2] for line in output.splitlines())
    if "ID_PART_TABLE_TYPE" in found:
        return "a partition table (%s)" % found["ID_PART_TABLE_TYPE"]
    if found.get("ID_FS_TYPE", SWAP) != SWAP:
        return "%s (%s)" % (
            "a file system" if found.get("ID_FS_USAGE") == "filesystem" else "data",
            found["ID_FS_TYPE"],
        )
    return ""


def _all_zeros(stream):
    # type: (BinaryIO) -> bool
    zeros = b"\0" * MB
    stream.seek(0)
    return all(block == zeros[: len(block)] for block in iter(lambda: stream.read(MB), b""))
