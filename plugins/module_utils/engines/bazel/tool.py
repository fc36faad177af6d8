"""What the governor needs to know of Bazel, under whichever command it runs."""

from __future__ import absolute_import, division, print_function

import os

from ...governor import procfs
from ...governor.command_lines import Call, anonymous_unit, sparing_argument
from ...governor.tool import Tool
from . import action_cache, closing, units
from .server_logs import ServerLogs, output_base_in

MYPY = False
if MYPY:
    from typing import Callable, List, Optional  # noqa: F401

    from ...credentials import Secrets  # noqa: F401
    from ...governor.procfs import Process  # noqa: F401
    from ...governor.state_dir import StateDir  # noqa: F401


class Bazel(Tool):
    server_names = ("java",)
    # An old sandbox that gets SIGCONT just as it forks passes the signal on to itself for ever. And without its
    # wrapper to report an eviction, Bazel 6 sees an I/O error of its sandbox.
    wrapper_names = ("linux-sandbox", "namespace-sandb", "process-wrapper")
    server_starters = ("java", "daemonize")

    def __init__(self, state):
        # type: (StateDir) -> None
        self._state = state
        self._checkpointer = action_cache.Checkpointer(state)
        self._logs = ServerLogs(state)

    def is_server(self, argv):
        # type: (List[str]) -> bool
        return any(word.endswith("A-server.jar") for word in argv)

    def unit_of(self, argv):
        # type: (List[str]) -> str
        return units.unit_of("\0".join(argv))

    def call_of(self, argv, resolve):
        # type: (List[str], Callable[[str], str]) -> Call
        """Bazel itself sees to half-written outputs. A genrule may not bear being run twice in one folder."""
        compiling = units.compile_in(argv)
        unit = self.unit_of(argv) or (anonymous_unit(compiling) if compiling else "")
        return Call(unit, [], bool(compiling), sparing_argument(compiling, resolve) if compiling else "")

    def notice(self, argv, directory):
        # type: (List[str], str) -> None
        output_base = output_base_in(argv)
        if output_base:
            self._logs.add(os.path.join(directory, output_base))

    def tend(self, servers, now):
        # type: (List[Process], float) -> None
        self._checkpointer.tend(servers, now)

    def save_work(self, servers):
        # type: (List[Process]) -> None
        self._checkpointer.finish()
        # A keeper stays outside a board's copy, where that Bazel cannot run.
        closing.run(self._state, any(procfs.shares_our_root(server.pid) for server in servers))

    def tidy(self, secrets):
        # type: (Optional[Secrets]) -> None
        self._logs.clear(secrets)
        closing.drop(self._state)
        if os.path.exists(self._state.private_flags):
            os.remove(self._state.private_flags)
        action_cache.settle(self._state)
        self._checkpointer = action_cache.Checkpointer(self._state)
