"""All that the governor asks about a build tool. An engine answers."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

MYPY = False
if MYPY:
    from typing import Callable, List, Optional, Tuple  # noqa: F401

    from ..credentials import Secrets  # noqa: F401
    from .command_lines import Call  # noqa: F401
    from .procfs import Process  # noqa: F401


class Tool:
    """For one job's folder. The keeper and the next run have their own, so what it must remember belongs in a file."""

    # The names of processes that may be its server. Each child of a server is an action.
    server_names = ()  # type: Tuple[str, ...]
    # The names of processes that only wait for an action. They are never held, and outlive an eviction.
    wrapper_names = ()  # type: Tuple[str, ...]
    # The programs through which it starts its server, and from which it takes the launcher's hook away.
    server_starters = ()  # type: Tuple[str, ...]

    def is_server(self, argv):
        # type: (List[str]) -> bool
        raise NotImplementedError

    def unit_of(self, argv):
        # type: (List[str]) -> str
        """An action's name, which is the same in every run; or ""."""
        raise NotImplementedError

    def call_of(self, argv, resolve):
        # type: (List[str], Callable[[str], str]) -> Call
        """For a wrapper that comes through the launcher. `resolve` gives a program's real path."""
        raise NotImplementedError

    def notice(self, argv, directory):
        # type: (List[str], str) -> None
        """Told of each command before it starts, and of each server when it is first seen."""
        raise NotImplementedError

    def tend(self, servers, now):
        # type: (List[Process], float) -> None
        """Its turn after every decision. It must not block."""
        raise NotImplementedError

    def save_work(self, servers):
        # type: (List[Process]) -> None
        """The commands have been interrupted, and the servers are about to be ended."""
        raise NotImplementedError

    def tidy(self, secrets):
        # type: (Optional[Secrets]) -> None
        """No process is left, however that came about. Only the supervisor knows the job's secrets."""
        raise NotImplementedError
