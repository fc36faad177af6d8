"""Starting, joining, awaiting and stopping the detached run of a state folder."""

from __future__ import absolute_import, division, print_function

import binascii
import contextlib
import fcntl
import os
import time

from ansible.module_utils.common.text.converters import to_native
from ansible.module_utils.common.warnings import warn

from ..cuda import lease as leases
from ..engines.bazel.tool import Bazel
from ..errors import FleetError
from ..records import set_aside
from . import daemon, journal, procfs, signals
from .launcher import service as launcher
from .reporter import read_progress
from .supervisor import Supervisor
from .tree import TreeReader, marked_pids

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterator, List, Optional  # noqa: F401

    from .state_dir import StateDir  # noqa: F401
    from .tool import Tool  # noqa: F401

    Job = Callable[[Supervisor], Dict[str, Any]]
    Run = Dict[str, Any]


def look(state):
    # type: (StateDir) -> Optional[Run]
    """The latest run's journal, with `alive` and `progress`."""
    if not os.path.exists(state.journal):
        return None
    with _as_only_client(state):
        return _look(state)


def start(state, digest, limit_mb, lease_paths, job, notes_joining=False):
    # type: (StateDir, str, Optional[int], List[str], Job, bool) -> Run
    """Start the job, or join it where it is running already. The digest stands for what the job does."""
    state.claim()
    with _as_only_client(state):
        previous = _look(state)
        if previous and previous["alive"]:
            refuse_another(previous, state, digest, limit_mb)
            if notes_joining:
                os.close(os.open(state.joined, os.O_WRONLY | os.O_CREAT, 0o644))
            return previous
        kept = [leases.take(path) for path in lease_paths] + [_open_locked(state.running_lock, fcntl.LOCK_EX)]
        run_id = str(binascii.hexlify(os.urandom(6)).decode("ascii"))
        _begin_journal(state, previous, run_id, digest=digest, limit_mb=limit_mb, boot=procfs.boot_id())
        _end_leftovers(state)
        _clear(state)
        tool = _tool_for(state)
        daemon.detach(lambda switch: Supervisor(state, run_id, limit_mb, tool, switch).run(job), state, tool, kept)
        for descriptor in kept:
            os.close(descriptor)
        return _look(state) or {}


def refuse_another(run, state, digest, limit_mb):
    # type: (Run, StateDir, str, Optional[int]) -> None
    if run["digest"] is None:
        raise FleetError(
            "%s is damaged, so it is not known what its run builds." % state.journal,
            "End it with stop.yml (in a task: state=stopped), then run this again: finished work is kept.",
        )
    if (run["digest"], run["limit_mb"]) != (digest, limit_mb):
        raise taken_by_another(state)


def taken_by_another(state):
    # type: (StateDir) -> FleetError
    return FleetError(
        "%s belongs to a run with other flags, targets, environment or memory limit." % state.path,
        "Let it finish, or end it with stop.yml (in a task: state=stopped), then run this again.",
    )


def wait(state, seconds=None):
    # type: (StateDir, Optional[float]) -> Optional[Run]
    started_at = procfs.uptime()
    while seconds is None or procfs.uptime() < started_at + seconds:
        with _as_only_client(state):
            if not state.is_alive():
                break
        time.sleep(0.1 if procfs.uptime() < started_at + 3 else 0.5)
    run = look(state)
    for text in run["warnings"] if run else []:
        warn(to_native(text))
    return run


def stop(state):
    # type: (StateDir) -> bool
    """Say whether there was anything to stop."""
    if not os.path.exists(state.journal):
        return False
    with _as_only_client(state):
        if not state.is_alive():
            return _end_leftovers(state)
        os.close(os.open(state.stop_request, os.O_WRONLY | os.O_CREAT, 0o644))
        os.close(_open_locked(state.running_lock, fcntl.LOCK_EX))
        _end_leftovers(state)
        return True


def last_change(run):
    # type: (Optional[Run]) -> str
    """The id of the latest run that may have changed an output."""
    if run is None:
        return ""
    unchanged = run["end"] and run["end"].get("changed") is False
    return run["last_change"] if unchanged else run["run_id"]


def _tool_for(state):
    # type: (StateDir) -> Tool
    """The one place where the governor is given its tool. Any command may run Bazel, so every job has it."""
    return Bazel(state)


def _look(state):
    # type: (StateDir) -> Optional[Run]
    # In this order, because a run writes its end before it lets go of the lock.
    alive = state.is_alive()
    run = journal.read(state.journal)
    if run is None:
        return None
    run.update(alive=alive, progress=read_progress(state.progress))
    return journal.explained(run, state.journal, procfs.boot_id())


def _begin_journal(state, previous, run_id, **fields):
    # type: (StateDir, Optional[Run], str, **Any) -> None
    if not previous or not previous["damaged"]:
        journal.begin(state.journal, run_id=run_id, last_change=last_change(previous), **fields)
        return
    warning = set_aside(state.journal, "%s is damaged." % state.journal)
    # Whatever was made from the lost run's outputs must be made again.
    journal.begin(state.journal, run_id=run_id, last_change=run_id, **fields)
    journal.warn(state.journal, warning)


@contextlib.contextmanager
def _as_only_client(state):
    # type: (StateDir) -> Iterator[None]
    descriptor = _open_locked(state.client_lock, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)


def _open_locked(path, operation):
    # type: (str, int) -> int
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o644)
    fcntl.flock(descriptor, operation)
    return descriptor


def _end_leftovers(state):
    # type: (StateDir) -> bool
    """Of a run whose supervisor and keeper were both killed, or whose host went down."""
    tool, pids = _tool_for(state), marked_pids("%s=%s" % next(iter(state.marker.items())))
    if pids:
        signals.end_in_order(TreeReader(tool, pids), tool)
    else:
        tool.tidy(None)
    launcher.tidy(state)
    return bool(pids)


def _clear(state):
    # type: (StateDir) -> None
    if os.path.exists(state.log):
        os.rename(state.log, state.log + ".previous")
    for path in (state.stop_request, state.joined, state.progress, state.earlier_log):
        if os.path.exists(path):
            os.remove(path)
