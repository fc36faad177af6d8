"""The files that pip has taken out of a prefix's wheels, which are what really runs. The wheels prove and mend them."""

from __future__ import absolute_import, division, print_function

import base64
import binascii
import os
import re
import shutil
import zipfile
import zlib
from collections import namedtuple

from ansible.module_utils.common.text.converters import to_native

from ..artifacts.layout import is_inside
from ..files import expand, file_sha256, make_dirs, read_text
from ..paths import raw

MYPY = False
if MYPY:
    from typing import Dict, List, Tuple  # noqa: F401

# `measure` is what measure() gives for the file.
Member = namedtuple("Member", "wheel name measure mode")
_SCRIPT = re.compile(r"(?m)^(?:\.\./)+bin/([^/,]+),sha256=([\w-]+)")
_IN_SITE_PACKAGES = re.compile(r"^[^/]+\.data/(pure|plat)lib/")
# pip writes its own records and edits scripts, and Python writes a .pyc again as it sees fit.
_NOT_COPIED = re.compile(r"^[^/]+\.(dist-info|data)/|\.pyc$")


def members(prefix, venv, wheels):
    # type: (str, str, List[str]) -> Tuple[Dict[str, List[Member]], List[str]]
    """What each place may hold, since two wheels may have one file; and the places that only pip can put right."""
    sites = expand(os.path.join(prefix, venv), "lib/python*/site-packages")
    lacking = [venv + "/" + name for name in ("bin/python", "installed.txt")]
    lacking = [place for place in lacking if not os.path.exists(os.path.join(prefix, place))]
    settings = read_text(os.path.join(prefix, venv, "pyvenv.cfg")) or ""
    if any("/python3" in site[len(prefix) :] for site in sites) and not re.search(r"(?m)^home *=", settings):
        lacking.append(venv + "/pyvenv.cfg")
    if lacking or not sites:
        return {}, lacking or [venv + "/lib"]
    site, found = os.path.relpath(sites[-1], prefix), {}  # type: str, Dict[str, List[Member]]
    installed = {os.path.basename(path).lower() for path in expand(sites[-1], "*.dist-info")}
    scripts = {}  # type: Dict[str, List[str]]
    for wheel in wheels:
        own = _members_of(os.path.join(prefix, wheel))
        record = next((one.name.partition("/")[0] for one in own if one.name.endswith(".dist-info/WHEEL")), "")
        if record.lower() not in installed:
            # It was uninstalled, or another version took its place.
            lacking.append(site + "/" + record)
            continue
        for name, digest in _SCRIPT.findall(read_text(os.path.join(sites[-1], record, "RECORD")) or ""):
            scripts.setdefault(venv + "/bin/" + name, []).append(digest)
        for one in own:
            place = _IN_SITE_PACKAGES.sub("", one.name)
            if not _NOT_COPIED.search(place):
                found.setdefault(site + "/" + place, []).append(one)
    return found, lacking + [place for place in sorted(scripts) if _digest(prefix + "/" + place) not in scripts[place]]


def _digest(script):
    # type: (str) -> str
    """As pip records it."""
    if not (os.path.isfile(raw(script)) and os.access(raw(script), os.R_OK)):
        return ""
    return to_native(base64.urlsafe_b64encode(binascii.unhexlify(file_sha256(raw(script))))).rstrip("=")


def measure(path):
    # type: (bytes) -> str
    crc = 0
    with open(path, "rb", 0) as stream:
        for block in iter(lambda: stream.read(1 << 20), b""):
            crc = zlib.crc32(block, crc)
        return "%08x%d" % (crc & 0xFFFFFFFF, stream.tell())


def restore(member, path):
    # type: (Member, str) -> None
    make_dirs(os.path.dirname(path))
    with zipfile.ZipFile(member.wheel) as wheel, open(raw(path), "wb") as copy:
        entry = next(entry for entry in wheel.infolist() if to_native(entry.filename) == member.name)
        shutil.copyfileobj(wheel.open(entry), copy)
    os.chmod(raw(path), 0o755 if member.mode & 0o100 else 0o644)


def _members_of(wheel):
    # type: (str) -> List[Member]
    with zipfile.ZipFile(wheel) as opened:
        return [
            Member(wheel, name, "%08x%d" % (entry.CRC, entry.file_size), entry.external_attr >> 16)
            for entry in opened.infolist()
            for name in [to_native(entry.filename)]
            if is_inside(name)
        ]
