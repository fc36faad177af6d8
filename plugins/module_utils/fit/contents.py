"""What is really inside a wheel, an archive or a library. Reads the file, and never runs it."""

from __future__ import absolute_import, division, print_function

import posixpath
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections import namedtuple

from ansible.module_utils.common.text.converters import to_native

from .. import elf
from ..board.system import ELF_MACHINES
from ..errors import FleetError
from ..paths import raw

MYPY = False
if MYPY:
    from typing import IO, Any, Dict, Iterable, Iterator, List, Optional, Tuple  # noqa: F401

# versions: the symbol versions that it needs of each library
Binary = namedtuple("Binary", "name kind needed versions search_path exports")
# names: every file name and soname, which the binaries can find among themselves; tags: None unless it is a wheel
Contents = namedtuple("Contents", "binaries names tags")

_ARM, _ARM_SOFT_FLOAT = 40, 0x200
_DAMAGE = (zipfile.error, tarfile.TarError, zlib.error, EOFError, EnvironmentError)


def read_contents(path, name, scratch, exports=False):
    # type: (str, str, str, bool) -> Contents
    """`name` is for messages. A packed binary is unpacked into `scratch` for a moment."""
    binaries, names, tags = [], set(), None  # type: Tuple[List[Binary], set[str], Optional[List[str]]]
    try:
        for member, stream in _members(path, name):
            names.add(posixpath.basename(member))
            start = stream.read(len(elf.MAGIC)) if stream else b""
            if stream and re.match(r"[^/]+\.dist-info/WHEEL$", member):
                tags = re.findall(r"(?m)^Tag: *(\S+)", to_native(start + stream.read()))
            elif stream and start == elf.MAGIC:
                with open(raw(path), "rb") if member == name else _unpacked(start, stream, scratch) as seekable:
                    parsed = elf.Elf(seekable, member)
                    names.update(parsed.dynamic_texts(elf.SONAME))
                    # An object file or a GPU's code among the packed files is never loaded as it is.
                    binaries += [_describe(parsed, exports)] if parsed.is_dynamic or member == name else []
            # A zip's checksum is only tested at the end of each member.
            while stream and member != name and stream.read(1 << 20):
                pass
    except _DAMAGE as error:
        raise FleetError("%s is damaged or cannot be read: %s." % (name, getattr(error, "strerror", None) or error))
    return Contents(binaries, names, tags)


def read_result(layout, sources, without, scratch):
    # type: (Dict[str, Any], Dict[str, str], Iterable[str], str) -> Dict[str, Contents]
    """Of each place that holds code. A zip file that is only copied is data, whatever is in it."""
    packed, found = set(layout["wheels"] + layout["archives"]), {}
    for place in sorted(set(layout["files"]).difference(without)):
        path = sources[layout["files"][place]]
        with open(raw(path), "rb", 0) as stream:
            if place in packed or stream.read(len(elf.MAGIC)) == elf.MAGIC:
                found[place] = read_contents(path, place, scratch)
    found.update({place: Contents([], {posixpath.basename(place)}, None) for place in layout["links"]})
    return found


def kind_of(parsed):
    # type: (elf.Elf) -> str
    """Two binaries work together only if this is the same."""
    machine = ELF_MACHINES.get((parsed.machine, parsed.bits // 32), "machine %d" % parsed.machine)
    soft = parsed.machine == _ARM and parsed.flags & _ARM_SOFT_FLOAT
    return "%s, %d-bit%s" % (machine, parsed.bits, ", soft-float" if soft else "")


def _unpacked(start, rest, scratch):
    # type: (bytes, IO[bytes], str) -> IO[bytes]
    copy = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115
    copy.write(start)
    shutil.copyfileobj(rest, copy)
    return copy


def _describe(parsed, exports):
    # type: (elf.Elf, bool) -> Binary
    needed = parsed.dynamic_texts(elf.NEEDED)
    folders = [folder for entry in parsed.dynamic_texts(elf.RPATH, elf.RUNPATH) for folder in entry.split(":")]
    symbols = [symbol for symbol in parsed.dynamic_symbols() if symbol.defined] if exports and parsed.is_dynamic else []
    return Binary(parsed.name, kind_of(parsed), needed, parsed.needed_versions(), folders, symbols)


def _members(path, name):
    # type: (str, str) -> Iterator[Tuple[str, Optional[IO[bytes]]]]
    with open(raw(path), "rb") as stream:
        start = stream.read(2)
        stream.seek(0)
        if start == b"PK":
            packed = zipfile.ZipFile(stream)
            for entry in packed.infolist():
                yield to_native(entry.filename), packed.open(entry)
        elif start == b"\x1f\x8b" and name.endswith((".tar.gz", ".tgz")):
            with tarfile.open(fileobj=stream, mode="r|gz") as archive:
                for member in archive:
                    yield member.name, archive.extractfile(member) if member.isfile() else None
        else:
            yield name, stream
