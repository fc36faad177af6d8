"""Carries out a plan's steps. It decides nothing about what may be destroyed."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import pwd

from .. import programs
from ..errors import FleetError
from ..mounts import read_fstab, write_fstab
from ..paths import missing_folders, nearest_folder, raw, real_folder
from ..sizes import MB
from . import fstab
from .inspect import inspect_area
from .model import STAGING_SUFFIX

MYPY = False
if MYPY:
    from typing import Any, BinaryIO, Callable  # noqa: F401

    from .model import Site, Step, System  # noqa: F401

# File systems, RAID and partition tables keep their signatures this near to either end of a device.
_SIGNATURE_ZONE_MB = 8
_REMEDY = "dmesg on the host may say why. Correct that or choose another swap_path, and run this again."


class Applier:
    """Has one method for each action of a Step."""

    def __init__(self, system, site, user, label):
        # type: (System, Site, str, str) -> None
        self._system = system
        self._site = site
        self._user = user
        self._labelling = ["-L", label] if label else []

    def apply(self, step):
        # type: (Step) -> None
        getattr(self, step.action)(step)

    def create(self, step):
        # type: (Step) -> None
        self._make_folders(real_folder(step.path))
        try:
            self._create_with(self._allocate, step)
        except FleetError:
            # fallocate is instant, but some file systems lack it, and on others the kernel finds holes in its work.
            self._create_with(self._write_out, step)

    def format(self, step):
        # type: (Step) -> None
        with os.fdopen(os.open(raw(step.path), os.O_WRONLY | os.O_EXCL), "wb") as device:
            zone_mb = min(_SIGNATURE_ZONE_MB, step.size_mb)
            _write_zeros(device, zone_mb)
            device.seek(-zone_mb * MB, os.SEEK_END)
            _write_zeros(device, zone_mb)
        # Makes the kernel drop the old partitions; it fails on a partition, which has none.
        programs.attempt(["blockdev", "--rereadpt", step.path])
        programs.run(["mkswap", "-f"] + self._labelling + [step.path], remedy=_REMEDY)

    def protect(self, step):
        # type: (Step) -> None
        with os.fdopen(os.open(raw(step.path), os.O_RDONLY | os.O_NOFOLLOW), "rb") as stream:
            os.fchown(stream.fileno(), 0, 0)
            os.fchmod(stream.fileno(), 0o600)

    def activate(self, step):
        # type: (Step) -> None
        try:
            programs.run(["swapon", step.path], remedy=_REMEDY)
        except FleetError:
            area = inspect_area(step.path, False)
            if area.active:  # systemd was quicker
                return
            if area.kind != "file":
                raise
            # Only swapon knows some flaws, such as a btrfs file that is copy-on-write.
            self.delete(step)
            self.create(step)

    def deactivate(self, step):
        # type: (Step) -> None
        programs.run(["swapoff", step.path], remedy=_REMEDY)

    def delete(self, step):
        # type: (Step) -> None
        os.unlink(raw(step.path))

    def remember(self, step):
        # type: (Step) -> None
        # A format has changed the UUID, and the lines of the old one are still this device's.
        area = inspect_area(step.path, False)
        area.fstab_sources += self._site.target.fstab_sources
        write_fstab(fstab.with_swap(read_fstab(), area, self._system.upstart))

    def forget(self, step):
        # type: (Step) -> None
        write_fstab(fstab.without_swap(read_fstab(), self._site.target))

    def _create_with(self, fill, step):
        # type: (Callable[[BinaryIO, str, int], None], Step) -> None
        path = self._site.target.path + STAGING_SUFFIX
        stream = os.fdopen(os.open(raw(path), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb")
        try:
            with stream:
                if self._site.disk.type == "btrfs":
                    # No compression and no copy-on-write, which can be asked only of an empty file.
                    programs.run(["chattr", "-c", "+C", path], remedy=_REMEDY)
                fill(stream, path, step.size_mb)
                programs.run(["mkswap"] + self._labelling + [path], remedy=_REMEDY)
            os.rename(raw(path), raw(step.path))
            path = step.path
            programs.run(["swapon", path], remedy=_REMEDY)
        except (FleetError, EnvironmentError):
            os.unlink(raw(path))
            raise

    def _allocate(self, stream, path, size_mb):
        # type: (BinaryIO, str, int) -> None
        programs.run(["fallocate", "-l", str(size_mb * MB), path], remedy=_REMEDY)

    def _write_out(self, stream, path, size_mb):
        # type: (BinaryIO, str, int) -> None
        _write_zeros(stream, size_mb)

    def _make_folders(self, path):
        # type: (str) -> None
        if self._user:
            owner = pwd.getpwnam(self._user)[2:4]  # type: Any
        else:
            parent = os.stat(raw(nearest_folder(path)))
            owner = (parent.st_uid, parent.st_gid)
        for folder in missing_folders(path):
            os.mkdir(raw(folder), 0o755)
            os.lchown(raw(folder), *owner)


def _write_zeros(stream, size_mb):
    # type: (BinaryIO, int) -> None
    zeros = b"\0" * MB
    while size_mb:
        stream.write(zeros)
        size_mb -= 1
    stream.flush()
    os.fsync(stream.fileno())
