"""Keeps Bazel's record of finished actions through a power cut.

Bazel never syncs that record, and starts the whole build again when one of its files is damaged. It only appends to
them or replaces them, so a checkpoint is a hard link to each and its size: nothing is copied.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import shutil
import tempfile
import threading
from functools import partial

from ansible.module_utils.common.text.converters import to_native

from ...files import make_dirs, sync_path, write_atomically
from ...governor import journal, procfs
from ...records import NUMBER, TEXT, read_or_set_aside, sealed, set_aside
from .server_logs import output_base_in

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Tuple  # noqa: F401

    from ...governor.state_dir import StateDir  # noqa: F401

    # Each file's inode and size.
    Listing = Dict[str, Tuple[int, int]]

_LIVE, _CHECKPOINTS = "action_cache", "edgebuild-checkpoints"
_LOOK_EVERY_S, _SAVE_EVERY_S = 1, 10
_RECORD = {"format": int, "boot": TEXT, "output_base": TEXT, "folder": TEXT, "sizes": {TEXT: NUMBER}}


class Checkpointer:
    def __init__(self, state):
        # type: (StateDir) -> None
        self._state = state
        self._output_base = ""
        self._seen = self._saved = None  # type: Optional[Listing]
        self._due_at = 0.0
        self._syncer = None  # type: Optional[threading.Thread]

    def tend(self, servers, now):
        # type: (List[procfs.Process], float) -> None
        """Saves what has stayed the same between two looks, and so is not half written."""
        if now < self._due_at or not servers or (self._syncer and self._syncer.is_alive()):
            return
        self._due_at = now + _LOOK_EVERY_S
        try:
            if not self._output_base:
                # A server that has just started has yet to touch the record.
                self._output_base = output_base_in(procfs.read_argv(servers[0].pid))
                self._seen = _listing(self._output_base)
            before, self._seen = self._seen, _listing(self._output_base)
            if self._output_base and before == self._seen != self._saved:
                self._save(self._seen)
                self._due_at = now + _SAVE_EVERY_S
        except EnvironmentError:  # Bazel has replaced a file meanwhile.
            self._seen = None

    def finish(self):
        # type: () -> None
        if self._syncer:
            self._syncer.join()

    def _save(self, listing):
        # type: (Listing) -> None
        make_dirs(os.path.join(self._output_base, _CHECKPOINTS))
        folder = tempfile.mkdtemp(dir=os.path.join(self._output_base, _CHECKPOINTS))
        for name in listing:
            os.link(os.path.join(self._output_base, _LIVE, name), os.path.join(folder, name))
        if _listing(self._output_base) == listing:
            # A sync can block for seconds on an SD card, while the compilers grow.
            self._syncer = threading.Thread(target=self._commit, args=(folder, listing))
            self._syncer.start()

    def _commit(self, folder, listing):
        # type: (str, Listing) -> None
        sizes = {name: size for name, (dummy, size) in listing.items()}
        boot = procfs.boot_id()
        record = {"format": 1, "boot": boot, "output_base": self._output_base, "folder": folder, "sizes": sizes}
        try:
            _sync(folder)
            write_atomically(self._state.checkpoint, sealed(record))
            sync_path(self._state.path)
        except EnvironmentError:  # A full disk, which the supervisor reports.
            return
        self._saved = listing
        for name in set(os.listdir(os.path.dirname(folder))) - {os.path.basename(folder)}:
            shutil.rmtree(os.path.join(os.path.dirname(folder), name), ignore_errors=True)


def restore(state):
    # type: (StateDir) -> bool
    """Goes back to the checkpoint of a run that the host did not outlive."""
    record = _record(state)
    if not record or record["boot"] == procfs.boot_id() or not os.path.isdir(record["folder"]):
        return False
    live = os.path.join(record["output_base"], _LIVE)
    shutil.rmtree(live, ignore_errors=True)
    shutil.copytree(record["folder"], live)
    for name, size in record["sizes"].items():
        with open(os.path.join(live, name), "r+b") as stream:
            stream.truncate(size)
    return True


def settle(state):
    # type: (StateDir) -> None
    """Once Bazel has ended, its own record is made safe, and the checkpoint goes."""
    record = _record(state)
    if not record or record["boot"] != procfs.boot_id():
        return
    if _listing(record["output_base"]):
        _sync(os.path.join(record["output_base"], _LIVE))
    os.remove(state.checkpoint)
    shutil.rmtree(os.path.dirname(record["folder"]), ignore_errors=True)


def _record(state):
    # type: (StateDir) -> Dict[str, Any]
    """Folders are deleted on its word, so it must agree with itself and with them."""
    warn = partial(journal.warn, state.journal)
    record = read_or_set_aside(state.checkpoint, _RECORD, warn)
    if not record:
        return {}
    record.update(folder=to_native(record["folder"]), output_base=to_native(record["output_base"]))
    folder, sizes = record["folder"], record["sizes"]
    if os.path.dirname(folder) != os.path.join(record["output_base"], _CHECKPOINTS) or (
        os.path.isdir(folder) and set(os.listdir(folder)) != set(sizes)
    ):
        warn(set_aside(state.checkpoint, "%s is damaged: it does not match its folder." % state.checkpoint))
        return {}
    return dict(record)


def _listing(output_base):
    # type: (str) -> Listing
    folder = os.path.join(output_base, _LIVE)
    stats = {name: os.stat(os.path.join(folder, name)) for name in os.listdir(folder)} if os.path.isdir(folder) else {}
    return {name: (stat.st_ino, stat.st_size) for name, stat in stats.items()}


def _sync(folder):
    # type: (str) -> None
    for name in os.listdir(folder) + [".", ".."]:
        sync_path(os.path.join(folder, name))
