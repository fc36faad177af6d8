"""Reads the board. Changes nothing."""

from __future__ import absolute_import, division, print_function

import errno
import glob
import os
import re
import stat

from ..files import read_text
from ..kernel_texts import available_mb, is_zram, sizes_mb
from ..mounts import FSTAB, disk_of, entries, fields_of, mounted, read_fstab
from ..paths import is_within, raw, real, real_folder, status_of
from ..sizes import MB
from ..versions import version_tuple
from . import fstab
from .content import read_content
from .model import BRIDGE_SUFFIX, STAGING_SUFFIX, SWAP, ActiveSwap, Area, Site, System

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401


def inspect_system(path):
    # type: (str) -> System
    memory = sizes_mb(read_text("/proc/meminfo") or "")
    own = (_resolve(path), _resolve(path) + BRIDGE_SUFFIX)
    return System(
        swap_supported=os.path.exists("/proc/swaps"),
        kernel=version_tuple(os.uname()[2]),
        upstart=os.path.exists("/sbin/mountall"),
        memory_mb=int(memory["MemTotal"]),
        available_mb=int(available_mb(memory)),
        other_swaps=[swap for swap in _active_swaps() if swap.path not in own and not is_zram(swap.path)],
        fstab=read_fstab(),
    )


def inspect_site(path, prove_blank):
    # type: (str, bool) -> Site
    target = inspect_area(path, prove_blank)
    staging, bridge = (inspect_area(path + suffix, True) for suffix in (STAGING_SUFFIX, BRIDGE_SUFFIX))
    return Site(target, staging, bridge, None if target.kind == "device" else disk_of(real_folder(path)))


def inspect_area(path, prove_blank):
    # type: (str, bool) -> Area
    location = _resolve(path)
    status = status_of(location)
    sources = tuple(entry.source for entry in entries(read_fstab()) if _locate(entry.source) == location)
    facts = {"location": location, "fstab_sources": sources}  # type: Dict[str, Any]
    facts["attached_uuids"] = tuple(os.path.basename(link) for link in glob.glob("/dev/disk/by-uuid/*"))
    if not status:
        return Area(path, **facts)
    for swap in _active_swaps():
        if swap.path == location:
            facts.update(active=True, used_mb=swap.used_mb)
    if stat.S_ISLNK(status.st_mode):
        return Area(path, kind="link", content="a symbolic link to %s" % real(path))
    if stat.S_ISBLK(status.st_mode):
        facts.update(kind="device", obstacle="" if "active" in facts else _obstacle(location, status))
        facts.update(read_content(location, prove_blank and not facts["obstacle"]))
    elif stat.S_ISREG(status.st_mode):
        # An active file needs no reading, which spares the check of a finished host from needing root.
        facts.update({} if "active" in facts else read_content(location, prove_blank))
        facts.update(kind="file", size_mb=status.st_size // MB, allocated_mb=status.st_blocks * 512 // MB)
        facts["private"] = status.st_uid == 0 and not status.st_mode & 0o077
    else:
        return Area(path, kind="other", content="a folder" if stat.S_ISDIR(status.st_mode) else "a special file")
    if "active" in facts:
        facts["content"] = SWAP
    return Area(path, **facts)


def _resolve(path):
    # type: (str) -> str
    """Links are followed only in /dev, where they are the stable names of devices."""
    return real(path) if is_within(path, "/dev") and not is_within(path, "/dev/shm") else real_folder(path)


def _locate(source):
    # type: (str) -> str
    """The file or device that the first field of an fstab line means."""
    tag = re.match(r'(UUID|LABEL|PARTUUID|PARTLABEL)="?([^"]*)', source)
    if tag:
        return real("/dev/disk/by-%s/%s" % (tag.group(1).lower(), tag.group(2).replace(" ", "\\x20")))
    return real(source) if source.startswith("/") else source


def _active_swaps():
    # type: () -> List[ActiveSwap]
    rows = [fields_of(line) for line in (read_text("/proc/swaps") or "").split("\n")[1:] if line]
    # The kernel leaves the header's page out of the size.
    return [ActiveSwap(row[0], (int(row[2]) + 64) // 1024, (int(row[3]) + 1023) // 1024) for row in rows]


def _obstacle(device, status):
    # type: (str, os.stat_result) -> str
    sysfs = "/sys/dev/block/%d:%d" % (os.major(status.st_rdev), os.minor(status.st_rdev))
    parts = [device] + ["/dev/" + name.split("/")[-2] for name in glob.glob(sysfs + "/*/partition")]
    if is_zram(device):
        return "is zram, which lives in RAM"
    if (read_text(sysfs + "/ro") or "").strip() == "1":
        return "is read-only"
    for mount in mounted():
        if _locate(mount.source) in parts:
            return "is mounted at %s" % mount.mount_point
    for entry in entries(read_fstab()):
        if entry.type != "swap" and fstab.holds_up_boot(entry) and _locate(entry.source) in parts:
            return "is needed at boot, for the line of %s in %s" % (entry.mount_point, FSTAB)
    try:
        os.close(os.open(raw(device), os.O_RDONLY | os.O_EXCL))
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        return "is in use, by a mount, swap, RAID, LVM or encryption"
    return ""
