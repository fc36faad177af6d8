"""Stops a job while its disk still has room for the build tool to record what is finished."""

from __future__ import absolute_import, division, print_function

import errno
import os

from ..diagnosis.engine import for_kind
from ..sizes import MB
from .failures import failure

MYPY = False
if MYPY:
    from ..errors import FleetError  # noqa: F401

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_LEAST_FREE_MB = 32
_LEAST_FREE_FILES = 100
_RESERVE_MB = 4


def check(folder):
    # type: (str) -> None
    try:
        disk = os.statvfs(folder)
    except OSError:  # A process's folder, and the process has ended.
        return
    # A file system with no fixed size reports totals of 0.
    no_bytes = disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_FREE_MB * MB
    if no_bytes or (disk.f_files and disk.f_favail < _LEAST_FREE_FILES):
        raise full(os.path.realpath(folder))


def full(folder):
    # type: (str) -> FleetError
    cause = "The disk that holds %s is full." % folder
    return failure(cause, for_kind("disk_full", [cause]))


def take_reserve(path):
    # type: (str) -> None
    """Room that is given back when the job ends, should the disk fill between two checks."""
    with open(path, "wb") as stream:
        for dummy in range(16 * _RESERVE_MB):
            stream.write(b"\0" * (MB // 16))


def release_reserve(path):
    # type: (str) -> None
    if os.path.exists(path):
        os.remove(path)
