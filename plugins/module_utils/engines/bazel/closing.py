"""The closing command, with which an interrupted build keeps its finished work.

Bazel writes its record of finished actions only when a build ends by itself. After an interruption the latest are in
its server's memory alone, so the server gets a build of nothing before it is ended.
"""

from __future__ import absolute_import, division, print_function

import os
import time

from ...errors import FleetError
from ...files import write_atomically
from ...governor import journal, procfs, signals
from ...records import TEXT, read_record, sealed

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    from ...governor.state_dir import StateDir  # noqa: F401

_COMMAND = {"argv": [TEXT], "directory": TEXT, "environment": {TEXT: TEXT}}


def prepare(state, argv, directory, environment):
    # type: (StateDir, List[str], str, Dict[str, str]) -> None
    """In a file, since it may fall to the keeper or to the next run. The environment may hold a proxy's password."""
    command = {"argv": argv, "directory": directory, "environment": environment}
    write_atomically(state.closing_command, sealed(command), mode=0o600)


def drop(state):
    # type: (StateDir) -> None
    if os.path.exists(state.closing_command):
        os.remove(state.closing_command)


def run(state, has_server):
    # type: (StateDir, bool) -> None
    command = _take(state)
    if not command or not has_server:
        return
    with open(os.devnull, "r+") as nothing:
        try:
            client = signals.spawn(command["argv"], command["directory"], command["environment"], nothing)
        except OSError:  # The workspace or Bazel has been removed.
            return
    deadline = procfs.uptime() + signals.SERVER_PATIENCE_S
    while client.poll() is None:
        if procfs.uptime() > deadline:
            client.kill()
        time.sleep(0.05)


def _take(state):
    # type: (StateDir) -> Any
    try:
        return read_record(state.closing_command, _COMMAND, "")
    except FleetError as error:
        journal.warn(state.journal, "%s Bazel may redo its latest actions." % error.cause)
        return None
    finally:
        drop(state)
