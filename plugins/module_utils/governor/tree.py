"""The build's processes, sorted into the build tool's servers, their actions and the rest."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
from collections import defaultdict, namedtuple

from . import procfs

MYPY = False
if MYPY:
    from typing import Dict, Iterable, List, Set  # noqa: F401

    from .tool import Tool  # noqa: F401

#   own: the supervisor and its keeper
#   actions: the first process's pid -> its processes, parents first
#   others: the tool's client, or the command being watched
Tree = namedtuple("Tree", "own servers actions others")


class TreeReader:
    """Reads the descendants of some processes. A stranger never becomes one, so each is read only once."""

    def __init__(self, tool, roots, own=()):
        # type: (Tool, Iterable[int], Iterable[int]) -> None
        self._tool = tool
        self._roots = set(roots)
        self._own = set(own)
        self._strangers = set()  # type: Set[int]
        self._is_server = {}  # type: Dict[int, bool]

    def read(self):
        # type: () -> Tree
        pids = procfs.all_pids()
        self._strangers &= pids
        self._is_server = {pid: answer for pid, answer in self._is_server.items() if pid in pids}
        found = {
            process.pid: process._replace(is_wrapper=True) if process.name in self._tool.wrapper_names else process
            for process in map(procfs.read_process, pids - self._strangers)
            if process
        }
        children = defaultdict(list)  # type: Dict[int, List[procfs.Process]]
        for process in found.values():
            children[process.parent].append(process)

        # A root counts as a member for good, so that it is still followed when its parent dies.
        tops = [found[pid] for pid in self._roots if pid in found and found[pid].parent not in self._roots]
        members = {process.pid for top in tops for process in _family(top, children)}
        self._strangers.update(
            pid
            for pid, process in found.items()
            # A process whose parent has just died may be about to become ours.
            if pid not in members and (process.parent in self._strangers or process.parent <= 1)
        )
        return self._sort(tops, children)

    def _sort(self, tops, children):
        # type: (List[procfs.Process], Dict[int, List[procfs.Process]]) -> Tree
        tree = Tree([], [], {}, [])
        pending = list(tops)
        while pending:
            process = pending.pop()
            if process.pid in self._own:
                tree.own.append(process)
            elif self._serves(process):
                tree.servers.append(process)
                # Until it executes, a child shares the server's memory and shows all of it as its own.
                for child in children[process.pid]:
                    if child.has_executed and child.state != "Z":
                        tree.actions[child.pid] = _family(child, children)
                continue
            elif process.state != "Z":
                tree.others.append(process)
            pending.extend(children[process.pid])
        return tree

    def _serves(self, process):
        # type: (procfs.Process) -> bool
        if process.name not in self._tool.server_names or process.state == "Z":
            return False
        if process.pid not in self._is_server:
            argv = procfs.read_strings(process.pid, "cmdline")
            if not any(argv):  # In the middle of its exec, or dying.
                return False
            self._is_server[process.pid] = self._tool.is_server(argv)
            if self._is_server[process.pid]:
                self._tool.notice(argv, "/")
        return self._is_server[process.pid]


def action_processes(tree):
    # type: (Tree) -> List[procfs.Process]
    return [process for family in tree.actions.values() for process in family]


def marked_pids(marker):
    # type: (str) -> Set[int]
    """The processes that have this NAME=value in their environment."""
    return {pid for pid in procfs.all_pids() - {os.getpid()} if marker in procfs.read_strings(pid, "environ")}


def _family(first, children):
    # type: (procfs.Process, Dict[int, List[procfs.Process]]) -> List[procfs.Process]
    family = [first]
    for process in family:
        family.extend(children[process.pid])
    return family
