"""What clean.yml deletes from a build_dir, and what it leaves."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import errno
import os

from .copies.entries import COPIES, Folders
from .copies.keeping import copies_in
from .errors import FleetError
from .files import expand, remove_if_empty
from .governor.state_dir import StateDir
from .layout import PLACES, last_activity, ledgers_in
from .ledger import FOLDER, Ledger

MYPY = False
if MYPY:
    from typing import Iterable, List, Optional, Set  # noqa: F401


def clean(build_dir, pins, hosts, check_mode):
    # type: (str, Set[str], Optional[List[str]], bool) -> List[Plan]
    """With `hosts`, only the copies of those boards go."""
    copies = list(map(Folders, sorted(copies_in(build_dir, hosts))))
    plans = [Plan(one.build, set()) for one in copies] + [Plan(one.path, set(), [Ledger(one.path)]) for one in copies]
    for folders, plan in zip(copies, plans):
        beside = expand(folders.path, "*") + expand(folders.build, "*")
        plan.left += [path for path in beside if path != folders.build and os.path.basename(path) not in PLACES]
    plans += [Plan(build_dir, pins)] if hosts is None else []
    for plan in [] if check_mode else plans:
        plan.carry_out()
    for folders in [] if check_mode else copies:
        for folder in (folders.build, folders.path, os.path.join(build_dir, COPIES)):
            remove_if_empty(folder)
    return plans


class Plan:
    """Everything is judged before anything goes, since one record may be the proof of another's files."""

    def __init__(self, build_dir, pins, more=()):
        # type: (str, Set[str], Iterable[Ledger]) -> None
        self._root = os.path.abspath(build_dir)
        for path in expand(self._root, "runs/*"):
            if StateDir(path).is_alive():
                name = os.path.basename(path)
                raise FleetError("%s is still running." % name, "Let it finish, or end it with stop.yml.")
        self._steps = []
        for ledger in ledgers_in(self._root, pins) + list(more):
            is_work = os.path.dirname(ledger.folder) == os.path.join(self._root, "work")
            until = last_activity(ledger.folder) if is_work else 0.0
            self._steps += [(ledger, name, ledger.deletable(name, until), until) for name in ledger.names()]
        self._going = {path for step in self._steps for path in step[2]}
        self._emptied = {folder for path in self._going for folder in self._above(path)}
        self._emptied.update(folder for step in self._steps for folder in self._above(step[0].path(FOLDER)))
        self.deleted = sorted(
            paths[0] if paths == [ledger.path(name)] else ledger.path(name) + "/..."
            for ledger, name, paths, dummy in self._steps
            if paths
        )
        self.left = [path for place in PLACES for path in self._left_in(os.path.join(self._root, place))]

    def carry_out(self):
        # type: () -> None
        for ledger, name, paths, until in self._steps:
            # So that the next run can finish an interrupted one, whichever records are gone by then.
            try:
                if paths and "until" in (ledger.entry(name) or {}):
                    ledger.note(name, until)
                elif paths:
                    ledger.claim([name])
            except EnvironmentError as error:
                # A full disk is when people clean.
                if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                    raise
        for ledger, name, paths, dummy in self._steps:
            ledger.delete(name, paths)
        for folder in sorted(self._emptied, reverse=True):
            remove_if_empty(folder)

    def _above(self, path):
        # type: (str) -> List[str]
        names = os.path.relpath(path, self._root).split("/")
        return [os.path.join(self._root, *names[:depth]) for depth in range(1, len(names))]

    def _left_in(self, path):
        # type: (str) -> List[str]
        if path in self._going or os.path.basename(path) == FOLDER or not os.path.lexists(path):
            return []
        is_place = os.path.dirname(path) == self._root and os.path.isdir(path) and os.access(path, os.R_OK)
        if path not in self._emptied and not is_place:
            return [path]
        return [part for name in sorted(os.listdir(path)) for part in self._left_in(os.path.join(path, name))]
