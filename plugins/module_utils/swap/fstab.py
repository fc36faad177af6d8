"""Edits the line of one swap area or disk in /etc/fstab. Pure."""

from __future__ import absolute_import, division, print_function

import re

from ..mounts import parse_entry

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

    from ..mounts import Entry  # noqa: F401
    from .model import Area  # noqa: F401


# nofail lets the boot go on without the device, but systemd first waits for it: 90 seconds unless told otherwise.
_DEVICE_TIMEOUT = "x-systemd.device-timeout"


def escape(text):
    # type: (str) -> str
    return re.sub(r"[ \t\n\r\\]", lambda match: "\\%03o" % ord(match.group(0)), text)


def holds_up_boot(entry):
    # type: (Entry) -> bool
    """Whether the board fails to boot without this entry's disk."""
    return not {"nofail", "noauto", "nobootwait"}.intersection(entry.options)


def with_swap(text, area, upstart):
    # type: (str, Area, bool) -> str
    """The table with exactly one line for the area. A line that it had keeps its place and its other options."""
    lines = _lines(text)
    own = [index for index, line in enumerate(lines) if _is_for(line, area)]
    old = parse_entry(lines[own[0]]) if own else None
    # systemd learns which mount a file waits for from its path, so that must have no links in it.
    source = ("UUID=" + area.uuid if area.uuid else area.path) if area.kind == "device" else area.location
    options = _options(old.options if old else ["sw"], area, upstart)
    if old and len(own) == 1 and (old.source, old.options) == (source, options):
        return text
    line = "%s none swap %s 0 0\n" % (escape(source), escape(",".join(options)))
    if not own:
        return text + ("\n" if text and not text.endswith("\n") else "") + line
    lines[own[0]] = line
    return "".join(line for index, line in enumerate(lines) if index not in own[1:])


def with_mount(text, uuid, mount_point, upstart):
    # type: (str, str, str, bool) -> str
    """The table with a line for an ext4 disk that the boot can do without, in place of any for that folder."""
    entries = [(line, parse_entry(line)) for line in _lines(text)]
    if any(entry and (entry.source, entry.mount_point) == ("UUID=" + uuid, mount_point) for dummy, entry in entries):
        return text
    kept = "".join(line.rstrip("\n") + "\n" for line, entry in entries if not entry or entry.mount_point != mount_point)
    options = ["noatime", "nofail", "nobootwait" if upstart else _DEVICE_TIMEOUT + "=30s"]
    return kept + "UUID=%s %s ext4 %s 0 2\n" % (uuid, escape(mount_point), ",".join(options))


def without_swap(text, area):
    # type: (str, Area) -> str
    return "".join(line for line in _lines(text) if not _is_for(line, area))


def _options(old, area, upstart):
    # type: (List[str], Area, bool) -> List[str]
    options = [option for option in old if option != "noauto"]
    # Upstart's mountall (Ubuntu 14.04) has its own word for nofail.
    wanted = ["nofail", "nobootwait"] if upstart else ["nofail"]
    if area.kind == "device":
        wanted += [_DEVICE_TIMEOUT + "=30s", _tag(area)]
    present = [option.split("=")[0] for option in options]
    return options + [option for option in wanted if option.split("=")[0] not in present]


def _tag(area):
    # type: (Area) -> str
    """Finds a device's line when its UUID cannot be read, because the stick is pulled or was replaced."""
    return "x-edgebuild.device=" + area.path.replace(",", "_")


def _is_for(line, area):
    # type: (str, Area) -> bool
    entry = parse_entry(line)
    if not entry or entry.type != "swap":
        return False
    if entry.source in (area.path, "UUID=" + area.uuid) + area.fstab_sources:
        return True
    # A name like /dev/sda can pass from one stick to another.
    return _tag(area) in entry.options and entry.source.partition("=")[2] not in area.attached_uuids


def _lines(text):
    # type: (str) -> List[str]
    return re.findall(r"[^\n]*\n|[^\n]+", text)
