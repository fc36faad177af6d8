"""Sorts the build's processes by the part that they play."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
from collections import defaultdict, namedtuple

from . import procfs
from .command_lines import DISPATCHERS
from .launcher.source import FAILED, NAME

MYPY = False
if MYPY:
    from typing import AbstractSet, Dict, Iterable, List, Set, Tuple  # noqa: F401

    from .tool import Tool  # noqa: F401

    Children = Dict[int, List[procfs.Process]]

#   own: the supervisor and its keeper
#   actions: the first process's pid -> its processes, parents first
#   others: the command, the tool's client, make and Ninja, and whatever stands between those and the actions
#   parked: the launchers that wait for their turns, and the shells that only wait for one of those
Tree = namedtuple("Tree", "own servers actions others parked")

_SHELLS = ("sh", "dash", "bash")


class TreeReader:
    """Reads the descendants of some processes. A stranger never becomes one, so each is read only once."""

    def __init__(self, tool, roots, own=()):
        # type: (Tool, Iterable[int], Iterable[int]) -> None
        self._tool = tool
        self._wrapper_names = tool.wrapper_names + (NAME,)
        self._roots = set(roots)
        self._own = set(own)
        self._strangers = set()  # type: Set[int]
        self._is_server = {}  # type: Dict[int, bool]
        # By the launcher's pid. Hundreds may be parked, and they do not change meanwhile.
        self._parked = {}  # type: Dict[int, List[procfs.Process]]

    def read(self, waiting=frozenset()):
        # type: (AbstractSet[int]) -> Tree
        """`waiting` has the pids of the launchers that wait. Any other launcher is an action."""
        pids = procfs.all_pids()
        self._strangers &= pids
        self._is_server = {pid: answer for pid, answer in self._is_server.items() if pid in pids}
        found = {
            process.pid: process
            for pid in waiting
            for process in self._parked.get(pid, ())
            if process.state == "S" and process.pid in pids and process.parent in pids
        }
        for process in map(procfs.read_process, pids - self._strangers - set(found)):
            if process:
                found[process.pid] = (
                    process._replace(is_wrapper=True) if process.name in self._wrapper_names else process
                )
        children = _by_parent(found.values())

        # A root counts as a member for good, so that it is still followed when its parent dies.
        tops = [found[pid] for pid in self._roots if pid in found and found[pid].parent not in self._roots]
        members = {process.pid for top in tops for process in _family(top, children)}
        self._strangers.update(
            pid
            for pid, process in found.items()
            # A process whose parent has just died may be about to become ours.
            if pid not in members and (process.parent in self._strangers or process.parent <= 1)
        )
        return self._sort(tops, children, waiting)

    def _sort(self, tops, children, waiting):
        # type: (List[procfs.Process], Children, AbstractSet[int]) -> Tree
        """A child of a server or a dispatcher is an action, unless actions of their own are below it."""
        tree, self._parked = Tree([], [], {}, [], []), {}
        # With each process: is its parent a server, and is it a dispatcher?
        pending = [(top, False, False) for top in tops]  # type: List[Tuple[procfs.Process, bool, bool]]
        while pending:
            process, is_served, is_dispatched = pending.pop()
            family = _family(process, children) if is_served or is_dispatched or process.name == NAME else [process]
            is_server = self._serves(process) and not is_served
            if process.state == "Z" or ((is_served or is_dispatched) and not process.has_executed):
                # Until it executes, a child shares its parent's memory and shows all of it as its own.
                pass
            elif process.pid in self._own:
                tree.own.append(process)
            elif family[-1].pid in waiting and (len(family) == 1 or (len(family) == 2 and process.name in _SHELLS)):
                self._parked[family[-1].pid] = family
                tree.parked.extend(family)
                continue
            elif is_server:
                tree.servers.append(process)
            elif process.name == NAME or ((is_served or is_dispatched) and not _holds_actions(family, is_served)):
                tree.actions[process.pid] = family
                continue
            else:
                tree.others.append(process)
            pending.extend((child, is_server, is_dispatcher(process)) for child in children[process.pid])
        return tree

    def _serves(self, process):
        # type: (procfs.Process) -> bool
        if process.name not in self._tool.server_names or process.state == "Z":
            return False
        if process.pid not in self._is_server:
            argv = procfs.read_argv(process.pid)
            if not any(argv):  # In the middle of its exec, or dying.
                return False
            self._is_server[process.pid] = self._tool.is_server(argv)
            if self._is_server[process.pid]:
                self._tool.notice(argv, "/")
        return self._is_server[process.pid]


def is_dispatcher(process):
    # type: (procfs.Process) -> bool
    return process.name in DISPATCHERS or process.name.endswith(FAILED)


def action_processes(tree):
    # type: (Tree) -> List[procfs.Process]
    return [process for family in tree.actions.values() for process in family]


def below(process, tree):
    # type: (procfs.Process, Tree) -> List[procfs.Process]
    return _family(process, _by_parent(tree.others + tree.parked + action_processes(tree)))[1:]


def marked_pids(marker):
    # type: (str) -> Set[int]
    """The processes that have this NAME=value in their environment."""
    return {pid for pid in procfs.all_pids() - {os.getpid()} if marker in procfs.read_strings(pid, "environ")}


def _holds_actions(family, is_served):
    # type: (List[procfs.Process], bool) -> bool
    """A make that a server's action runs is that action's own business."""
    return any(process.name == NAME or (is_dispatcher(process) and not is_served) for process in family)


def _by_parent(processes):
    # type: (Iterable[procfs.Process]) -> Children
    children = defaultdict(list)  # type: Children
    for process in processes:
        children[process.parent].append(process)
    return children


def _family(first, children):
    # type: (procfs.Process, Children) -> List[procfs.Process]
    family = [first]
    for process in family:
        family.extend(children[process.pid])
    return family
