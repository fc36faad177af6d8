"""Ends all of a job's processes without losing finished work.

Bazel writes its record of finished actions only when a build ends by itself. After an interruption the latest are in
its server's memory alone, so the server gets a build of nothing before it is ended.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import subprocess
import time

from ..engines.bazel import action_cache
from ..errors import FleetError
from ..files import write_atomically
from ..paths import raw
from ..records import TEXT, read_record, sealed
from . import journal, procfs, signals

MYPY = False
if MYPY:
    from typing import IO, Any, Dict, List, Optional  # noqa: F401

    from .state_dir import StateDir  # noqa: F401
    from .tree import TreeReader  # noqa: F401

_CLOSING_COMMAND = {"argv": [TEXT], "directory": TEXT, "environment": {TEXT: TEXT}}


def spawn(argv, directory, environment, stream=None):
    # type: (List[str], str, Dict[str, str], Optional[IO[str]]) -> subprocess.Popen[bytes]
    return subprocess.Popen(
        [raw(word) for word in argv],
        cwd=raw(directory),
        env={raw(name): raw(value) for name, value in environment.items()},
        close_fds=True,
        preexec_fn=signals.reset,
        stdin=stream,
        stdout=stream,
        stderr=stream,
    )


def set_closing_command(state, argv, directory, environment):
    # type: (StateDir, List[str], str, Dict[str, str]) -> None
    """In a file, since it may fall to the keeper or to the next run. The environment may hold a proxy's password."""
    command = {"argv": argv, "directory": directory, "environment": environment}
    write_atomically(state.closing_command, sealed(command), mode=0o600)


def drop_closing_command(state):
    # type: (StateDir) -> None
    if os.path.exists(state.closing_command):
        os.remove(state.closing_command)


def end_in_order(state, reader):
    # type: (StateDir, TreeReader) -> None
    signals.interrupt(reader)
    command = _take_closing_command(state)
    if command and reader.read().servers:
        _run(command)
    signals.end_all(reader)
    if os.path.exists(state.private_flags):
        os.remove(state.private_flags)
    action_cache.settle(state)


def _take_closing_command(state):
    # type: (StateDir) -> Any
    try:
        return read_record(state.closing_command, _CLOSING_COMMAND, "")
    except FleetError as error:
        journal.warn(state.journal, "%s Bazel may redo its latest actions." % error.cause)
        return None
    finally:
        drop_closing_command(state)


def _run(command):
    # type: (Dict[str, Any]) -> None
    with open(os.devnull, "r+") as nothing:
        try:
            client = spawn(command["argv"], command["directory"], command["environment"], nothing)
        except OSError:  # The workspace or Bazel has been removed.
            return
    deadline = procfs.uptime() + signals.BAZEL_PATIENCE_S
    while client.poll() is None:
        if procfs.uptime() > deadline:
            client.kill()
        time.sleep(0.05)
