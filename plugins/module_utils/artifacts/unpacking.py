"""A result as it is installed: with each archive's members in place of the archive."""

from __future__ import absolute_import, division, print_function

import hashlib
import posixpath
import re
import shutil
import tarfile
import zlib
from collections import namedtuple

from .. import elf
from ..errors import FleetError
from ..paths import raw
from .layout import Assembly, places_of, refuse_our_names

MYPY = False
if MYPY:
    from typing import IO, Dict, Iterator, List  # noqa: F401

    from .layout import Layout  # noqa: F401

_Member = namedtuple("_Member", "place origin info stream")
_LIBRARY = re.compile(r"lib/lib[^/]+\.so[.\d]*$")


def installed_tree(layout, sources):
    # type: (Layout, Dict[str, str]) -> Layout
    """Refuses a clash. `sources` has a file for each checksum."""
    assembly = Assembly()
    assembly.add_tree(layout, without=layout["archives"])
    for place, origin, member, stream in _members(layout, sources):
        if stream:
            assembly.add(place, origin, sha256=_sha256(stream), mode=member.mode)
        elif member.issym():
            assembly.add(place, origin, link=member.linkname)
        elif not member.isdir():
            raise FleetError("%s is neither a file, a folder nor a link." % origin)
        elif place != ".":
            assembly.add(place, origin, mode=member.mode)
    for place, sha256 in sorted(layout["files"].items()):
        # As ldconfig would: a program that is linked to libx.so asks for its soname, such as libx.so.2.
        for soname in _sonames(sources[sha256]) if _LIBRARY.match(place) else []:
            if "/" not in soname and not assembly.has("lib/" + soname):
                assembly.add("lib/" + soname, place, link=posixpath.basename(place))
    refuse_our_names(places_of(assembly.tree).difference(layout["required"]))
    return assembly.tree


def write_members(folder, layout, sources):
    # type: (str, Layout, Dict[str, str]) -> None
    """Into folders that exist, and before any link does: nothing can be written through one."""
    for found in _members(layout, sources):
        if found.stream:
            with open(raw(posixpath.join(folder, found.place)), "wb") as copy:
                shutil.copyfileobj(found.stream, copy)


def _members(layout, sources):
    # type: (Layout, Dict[str, str]) -> Iterator[_Member]
    for archive in layout["archives"]:
        try:
            with open(raw(sources[layout["files"][archive]]), "rb") as packed:
                opened = tarfile.open(fileobj=packed, encoding="utf-8")  # noqa: SIM115
                for member in opened:
                    place = posixpath.normpath(posixpath.join(posixpath.dirname(archive), member.name.lstrip("/")))
                    stream = opened.extractfile(member) if member.isfile() or member.islnk() else None
                    yield _Member(place, "%s in %s" % (member.name, archive), member, stream)
        except (tarfile.TarError, zlib.error, EOFError, KeyError, EnvironmentError) as error:
            raise FleetError("Cannot unpack %s: %s." % (archive, error))


def _sonames(path):
    # type: (str) -> List[str]
    with open(raw(path), "rb") as stream:
        try:
            return elf.Elf(stream, path).dynamic_texts(elf.SONAME)
        except FleetError:  # Such as a linker script.
            return []


def _sha256(stream):
    # type: (IO[bytes]) -> str
    digest = hashlib.sha256()
    for block in iter(lambda: stream.read(1 << 20), b""):
        digest.update(block)
    return digest.hexdigest()
