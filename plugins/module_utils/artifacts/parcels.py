"""Small files travel together, in zip files whose members are named for their checksums."""

from __future__ import absolute_import, division, print_function

import zipfile
import zlib

from ..errors import FleetError
from ..paths import raw

MYPY = False
if MYPY:
    from typing import IO, Dict, List, Tuple, Union  # noqa: F401

# A larger file is worth a transfer of its own, and needs no second copy.
_LARGEST_FILE = 2 << 20
# A board holds a parcel in memory.
_LARGEST_PARCEL = 16 << 20


def divide(sizes):
    # type: (Dict[str, int]) -> Tuple[List[str], List[List[str]]]
    """Those that travel alone, and those of each parcel."""
    parcels, room = [], -1  # type: Tuple[List[List[str]], int]
    for name in sorted(name for name in sizes if sizes[name] <= _LARGEST_FILE):
        if sizes[name] > room:
            parcels.append([])
            room = _LARGEST_PARCEL
        parcels[-1].append(name)
        room -= sizes[name]
    return sorted(name for name in sizes if sizes[name] > _LARGEST_FILE), parcels


def pack(target, sources):
    # type: (Union[str, IO[bytes]], Dict[str, str]) -> None
    with zipfile.ZipFile(target, "w", allowZip64=True) as parcel:
        for sha256, path in sources.items():
            # With a date of its own: a board without a clock lives in 1970, which a zip file cannot hold.
            with open(raw(path), "rb") as stream:
                parcel.writestr(zipfile.ZipInfo(sha256), stream.read(), zipfile.ZIP_DEFLATED)


def unpack(source, folder):
    # type: (Union[str, IO[bytes]], str) -> Dict[str, str]
    """Each checksum's file."""
    try:
        with zipfile.ZipFile(source) as parcel:
            return {str(name): parcel.extract(name, folder) for name in parcel.namelist()}
    except (zipfile.error, zlib.error, EOFError) as error:
        raise FleetError(
            "The copy of the result's small files is damaged or incomplete: %s." % error, "Run the same command again."
        )
