"""Small files travel together, one after the other in one file. Both sides know their checksums and sizes."""

from __future__ import absolute_import, division, print_function

from ..paths import raw

MYPY = False
if MYPY:
    from typing import IO, Dict, Iterable, List, Tuple  # noqa: F401

# A larger file is worth a transfer of its own, and needs no second copy.
_LARGEST_FILE = 16 << 20


def divide(sizes, largest_parcel):
    # type: (Dict[str, int], int) -> Tuple[List[str], List[List[str]]]
    """Those that travel alone, and those of each parcel."""
    parcels, room = [], -1  # type: Tuple[List[List[str]], int]
    for name in (name for name in sizes if sizes[name] <= _LARGEST_FILE):
        if sizes[name] > room:
            parcels.append([])
            room = largest_parcel
        parcels[-1].append(name)
        room -= sizes[name]
    return [name for name in sizes if sizes[name] > _LARGEST_FILE], parcels


def pack(parcel, paths):
    # type: (IO[bytes], Iterable[str]) -> None
    for path in paths:
        with open(raw(path), "rb", 0) as stream:
            parcel.write(stream.read())
