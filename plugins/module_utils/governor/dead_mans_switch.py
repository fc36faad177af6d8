"""Resumes what is held and ends the command, should `pkill -9 python` take the supervisor and its keeper together."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import subprocess

from . import signals
from .tree import action_processes

MYPY = False
if MYPY:
    from .tree import Tree  # noqa: F401

# Each line replaces the one before. The pipe ends when the last of our processes does.
_WATCH = "while IFS=: read -r a b; do held=$a commands=$b; done; kill -CONT $held; kill -TERM $commands"


class DeadMansSwitch:
    def __init__(self, lock):
        # type: (int) -> None
        """Starts a shell that is no descendant of the keeper. It keeps the descriptor `lock` until it has ended."""
        reading_end, self._pipe = os.pipe()
        with open(os.devnull, "w") as nothing:
            subprocess.Popen(["/bin/sh", "-c", _WATCH], stdin=reading_end, stdout=lock, stderr=nothing, close_fds=True)
        os.close(reading_end)
        self._line = ""

    def update(self, tree):
        # type: (Tree) -> None
        """Call before any of the tree is held."""
        actions = action_processes(tree)
        # A server ends its own actions.
        ended = signals.commands(tree) + ([] if tree.servers else actions)
        groups = signals.holdable(tree.servers + tree.others + actions), ended
        self._write(":".join(" ".join(str(process.pid) for process in group) for group in groups))

    def disarm(self):
        # type: () -> None
        self._write(":")

    def _write(self, line):
        # type: (str) -> None
        if line != self._line:
            self._line = line
            try:
                os.write(self._pipe, (line + "\n").encode("ascii"))
            except OSError:  # Somebody has killed the shell. The keeper is still there.
                pass
