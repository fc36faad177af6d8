"""Removes what a compile did not finish. make would take it for up to date, since it is newer than its sources.

Each output has a record from before its compile starts until it is safely on the disk. A record is a symbolic link,
which a journalling file system stores before the output that is made after it, at the cost of no sync.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import ctypes
import os
import shutil
import stat
import threading

from ansible.module_utils.common.text.converters import to_native

from ...files import make_dirs
from ...paths import raw
from .. import procfs

MYPY = False
if MYPY:
    from typing import List, Optional, Tuple  # noqa: F401

    from ..state_dir import StateDir  # noqa: F401

_FINISHED = ".finished"
_SYNC_EVERY_S = 10
# The date of the progress file, which is the run's last sign of life, may reach the disk this much later than others.
_LAST_SIGN_LAGS_S = 120


class Outputs:
    def __init__(self, state):
        # type: (StateDir) -> None
        self._folder = os.path.join(state.outputs, procfs.boot_id().strip())
        self._count = 0
        self._unsynced = []  # type: List[str]
        self._due_at = 0.0
        self._syncer = None  # type: Optional[threading.Thread]

    def begin(self, path):
        # type: (str) -> str
        """The record's path. It also tells the file that is there now from one that the compile has written."""
        self._count += 1
        record = os.path.join(self._folder, str(self._count))
        make_dirs(self._folder)
        os.symlink(raw("%s %s" % (_version(path), path)), record)
        return record

    def finish(self, record):
        # type: (str) -> None
        os.rename(record, record + _FINISHED)
        self._unsynced.append(record + _FINISHED)

    def tend(self, now):
        # type: (float) -> None
        if self._unsynced and now >= self._due_at and not (self._syncer and self._syncer.is_alive()):
            # A sync can block for seconds on an SD card, while the compilers grow.
            self._syncer = threading.Thread(target=_sync_and_forget, args=(self._unsynced,))
            self._unsynced, self._due_at = [], now + _SYNC_EVERY_S
            self._syncer.start()

    def close(self):
        # type: () -> None
        if self._syncer:
            self._syncer.join()
        self._unsynced = []


def discard(record, written_by=float("inf")):
    # type: (str, float) -> None
    """A file that is as it was before the compile stays, and so does one that somebody wrote after the run."""
    before, path = _read(record)
    try:
        found = os.lstat(raw(path))
        if stat.S_ISREG(found.st_mode) and _version(path) != before and found.st_mtime <= written_by:
            os.remove(raw(path))
    except OSError:  # The compiler or make has removed it.
        pass
    os.remove(record)


def settle(state):
    # type: (StateDir) -> None
    """No compile is left, however that came about. After a power cut, not even a finished one's output is sure."""
    if not os.path.isdir(state.outputs):
        return
    signs = [os.path.getmtime(path) for path in (state.progress, state.outputs) if os.path.exists(path)]
    whole = []
    for boot in os.listdir(state.outputs):
        for name in os.listdir(os.path.join(state.outputs, boot)):
            record = os.path.join(state.outputs, boot, name)
            if name.endswith(_FINISHED) and boot == procfs.boot_id().strip():
                whole.append(record)
            else:
                discard(record, max(signs) + _LAST_SIGN_LAGS_S)
    _sync_and_forget(whole)
    shutil.rmtree(state.outputs)


def _version(path):
    # type: (str) -> str
    try:
        found = os.lstat(raw(path))
    except OSError:
        return "none"
    return "%d-%d-%r" % (found.st_ino, found.st_size, found.st_mtime)


def _read(record):
    # type: (str) -> Tuple[str, str]
    """A record that a power cut has damaged names no file."""
    text = os.readlink(raw(record)) if os.path.islink(record) else b""
    before, dummy, path = to_native(text, errors="surrogate_or_strict").partition(" ")
    return before, path


def _sync_and_forget(records):
    # type: (List[str]) -> None
    devices = set()
    for record in records:
        try:
            descriptor = os.open(raw(_read(record)[1]), os.O_RDONLY | os.O_NONBLOCK)
        except OSError:  # The build has removed it again.
            continue
        if os.fstat(descriptor).st_dev not in devices:
            devices.add(os.fstat(descriptor).st_dev)
            ctypes.CDLL(None).syncfs(descriptor)
        os.close(descriptor)
    for record in records:
        os.remove(record)
