"""Brings a board's system to a big machine, by way of the controller, so that neither needs a login to the other.

The board's tar writes to its standard output, and so needs no room.
"""

from __future__ import annotations

import shlex
import tarfile
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ansible import constants
from ansible.errors import AnsibleError

from ...module_utils.copies import entries
from ...module_utils.errors import FleetError
from ...module_utils.sizes import MB, format_size
from ..action import FleetAction
from ..planning.model import Copy
from ..records import Data
from . import machines, transfers
from .connections import uncompressed

# Ansible holds a command's output in memory, and gets slow beyond this. A larger file is fetched by itself.
_BATCH_BYTES = 8 << 20
# Of the 128 kB that a command may have.
_BATCH_CHARACTERS = 60_000
# As much is lost by an interruption.
_PARCEL_BYTES = 256 << 20
# A board that installs updates meanwhile is listed again.
_ROUNDS = 3
_START = b"edgebuild-archive:"


def bring_up_to_date(board: FleetAction, copy: Copy, hosts: list[str]) -> bool:
    """Says whether anything differed."""
    changed = False
    for _ in range(_ROUNDS):
        packed = board.call("edgebuild.fleet._system_listing", paths=copy.paths)["listing"]
        answer = _ask(board, copy, listing=packed, hosts=hosts)
        changed |= answer["changed"]
        if lacking := entries.unpacked(answer["lacking"]):
            _send(board, copy, packed, lacking, answer["free_mb"])
            lacking = entries.unpacked(_ask(board, copy, listing=packed)["lacking"])
        if not lacking:
            return changed
    cause = f"These files of the board change or cannot be read while they are copied: {', '.join(lacking[:5])}."
    raise FleetError(cause, "Let its updates finish, or take them out of build_on_paths.")


def _ask(board: FleetAction, copy: Copy, **options: object) -> Data:
    with machines.visiting(board, copy.machine) as there:
        return there.call("edgebuild.fleet._system_copy", folder=copy.folder, **options)


def _send(board: FleetAction, copy: Copy, packed: str, lacking: list[str], free_mb: int) -> None:
    listing, name = entries.unpacked(packed), copy.machine.name
    left, began_at = sum(listing[path][1] for path in lacking), time.monotonic()
    if (needed_mb := int(left / MB) + copy.disk_mb) > free_mb:
        cause = f"The copy and the build need {format_size(needed_mb)} on {name}, where {format_size(free_mb)} is free."
        raise FleetError(cause, f"Free some space, or set build_dir for {name} to a folder on a larger disk.")
    remote = f"{entries.Folders(copy.folder).incoming}/parcel.tar"
    with TemporaryDirectory(dir=constants.DEFAULT_LOCAL_TMP) as folder:
        for paths in _portions(lacking, listing, _PARCEL_BYTES, float("inf")):
            board.say(f"[{name}] copying the board: {format_size(max(1, int(left / MB)))} to go")
            with open(parcel := Path(folder, "parcel.tar"), "wb") as stream, uncompressed(board, True, for_many=True):
                for batch in _portions(paths, listing, _BATCH_BYTES, _BATCH_CHARACTERS):
                    if listing[batch[0]][1] > _BATCH_BYTES:
                        _add_large(board, batch[0], listing, stream)
                    else:
                        _add_small(board, batch, stream)
            with machines.visiting(board, copy.machine) as there:
                transfers.send(there, parcel, remote, "0600")
            _ask(board, copy, listing=packed, parcel=remote)
            left -= sum(listing[path][1] for path in paths)
    board.say(f"[{name}] copied {len(lacking)} files in {time.monotonic() - began_at:.0f} s")


def _portions(paths: list[str], listing: Data, most_bytes: int, most_characters: float) -> Iterator[list[str]]:
    portion: list[str] = []
    size = characters = 0
    for path in paths:
        size, characters = size + listing[path][1], characters + len(shlex.quote(path))
        if portion and (size > most_bytes or characters > most_characters):
            yield portion
            portion, size, characters = [], listing[path][1], len(shlex.quote(path))
        portion.append(path)
    yield portion


def _add_small(board: FleetAction, paths: list[str], stream: BinaryIO) -> None:
    tar = ["tar", "-cf", "-", "-C", "/", "--no-recursion", "--hard-dereference", "--no-unquote", "--"]
    command = f"printf {_START.decode()}; {shlex.join(tar + [path[1:] for path in paths])}"
    stream.write(board._connection.exec_command(command, sudoable=False)[1].partition(_START)[2])


def _add_large(board: FleetAction, path: str, listing: Data, stream: BinaryIO) -> None:
    local, member = Path(stream.name).with_name("large"), tarfile.TarInfo(path[1:])
    try:
        board._connection.fetch_file(path, str(local))
    except AnsibleError:  # It is gone, or the board is, which the next listing tells.
        return
    member.size, member.mtime = local.stat().st_size, listing[path][2]
    with tarfile.open(fileobj=stream, mode="w|") as archive, open(local, "rb") as content:
        archive.addfile(member, content)
    local.unlink()
