"""What is mounted, what /etc/fstab wants mounted, and the disk under a path."""

from __future__ import absolute_import, division, print_function

import errno
import os
import re
import stat
from collections import namedtuple

from . import programs
from .files import read_text, write_atomically
from .paths import is_within, nearest_folder, raw, status_of
from .sizes import MB

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401

FSTAB = "/etc/fstab"
Entry = namedtuple("Entry", "source mount_point type options")
# unmounted: the mount point that fstab wants there instead.
Disk = namedtuple("Disk", "mount_point type read_only free_mb unmounted")


def unescape(text):
    # type: (str) -> str
    return re.sub(r"\\([01][0-7]{2})", lambda match: chr(int(match.group(1), 8)), text)


def fields_of(line):
    # type: (str) -> List[str]
    return [unescape(field) for field in re.findall(r"[^ \t\r\n]+", line)]


def entries(text):
    # type: (str) -> List[Entry]
    return [entry for entry in map(parse_entry, text.split("\n")) if entry]


def parse_entry(line):
    # type: (str) -> Optional[Entry]
    fields = fields_of(line)
    if len(fields) < 3 or fields[0].startswith("#"):
        return None
    return Entry(fields[0], fields[1].rstrip("/") or "/", fields[2], (fields[3:] or ["defaults"])[0].split(","))


def read_fstab():
    # type: () -> str
    if not os.path.exists(FSTAB):
        return ""
    text = read_text(FSTAB)
    if text is None:
        raise OSError(errno.EACCES, "Cannot be read", FSTAB)
    return text


def write_fstab(text):
    # type: (str) -> None
    path = os.path.realpath(FSTAB)
    status = status_of(path)
    write_atomically(path, text, stat.S_IMODE(status.st_mode) if status else 0o644)
    if os.path.isdir("/run/systemd/system"):
        programs.attempt(["systemctl", "daemon-reload"])


def mounted():
    # type: () -> List[Entry]
    return entries(read_text("/proc/mounts") or "")


def disk_of(location):
    # type: (str) -> Disk
    space = os.statvfs(raw(nearest_folder(location)))
    mount = _innermost(mounted(), location) or Entry("", "/", "unknown", [])
    expected = _innermost(entries(read_fstab()), location)
    wanted = expected.mount_point if expected else "/"
    unmounted = wanted if len(wanted) > len(mount.mount_point) else ""
    return Disk(mount.mount_point, mount.type, "ro" in mount.options, space.f_bavail * space.f_frsize // MB, unmounted)


def _innermost(mounts, location):
    # type: (List[Entry], str) -> Optional[Entry]
    """Of two mounts on one folder, the later hides the earlier."""
    above = [mount for mount in mounts if is_within(location, mount.mount_point)]
    return max(reversed(above), key=lambda mount: len(mount.mount_point)) if above else None
