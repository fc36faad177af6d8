"""Detaches a job from SSH and from Ansible, under a keeper that cleans up however the job ends."""

from __future__ import absolute_import, division, print_function

import ctypes
import os
import signal
import sys
import traceback

from . import journal, signals
from .dead_mans_switch import DeadMansSwitch
from .launcher import service as launcher
from .tree import TreeReader

MYPY = False
if MYPY:
    from typing import Callable, List  # noqa: F401

    from .state_dir import StateDir  # noqa: F401
    from .tool import Tool  # noqa: F401

_PR_SET_CHILD_SUBREAPER = 36
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT)
_FRAMES_SHOWN = 4


def detach(supervise, state, tool, kept_descriptors):
    # type: (Callable[[DeadMansSwitch], None], StateDir, Tool, List[int]) -> None
    """Run supervise() in the background. The kept descriptors, and so their locks, last until all has ended.

    Ansible deletes the module's code as soon as the task ends, so supervise() may import none of it.
    """

    def leave_session():
        # type: () -> None
        os.setsid()
        os.chdir("/")
        _replace_descriptors(state.log, kept_descriptors)
        switch = DeadMansSwitch(kept_descriptors[-1])
        _fork(lambda: _keep(supervise, state, tool, switch), state)

    os.waitpid(_fork(leave_session, state), 0)


def _keep(supervise, state, tool, switch):
    # type: (Callable[[DeadMansSwitch], None], StateDir, Tool, DeadMansSwitch) -> None
    def adopt_and_supervise():
        # type: () -> None
        _adopt_orphans()
        supervise(switch)

    _adopt_orphans()
    supervisor = _fork(adopt_and_supervise, state)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    status = os.waitpid(supervisor, 0)[1]
    if os.WIFSIGNALED(status) and os.WTERMSIG(status) in _CRASHES:
        journal.remark(state.journal, "crash", text="Python died of signal %d" % os.WTERMSIG(status))
    elif os.WIFSIGNALED(status):
        journal.remark(state.journal, "killed", signal=os.WTERMSIG(status))
    signals.end_in_order(TreeReader(tool, [os.getpid()], own=[os.getpid()]), tool)
    launcher.tidy(state)
    switch.disarm()
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except OSError:  # No child is left.
        pass


def _fork(work, state):
    # type: (Callable[[], object], StateDir) -> int
    pid = os.fork()
    if pid:
        return pid
    try:
        work()
    except BaseException:
        journal.remark(state.journal, "crash", text=_describe_crash())
    finally:
        os._exit(0)


def _describe_crash():
    # type: () -> str
    """The exception that is being handled, and the last calls before it."""
    kind, error, trace = sys.exc_info()
    calls = ["%s:%s in %s" % (os.path.basename(one[0]), one[1], one[2]) for one in traceback.extract_tb(trace)]
    return "%s (%s)" % (traceback.format_exception_only(kind, error)[-1].strip(), ", ".join(calls[-_FRAMES_SHOWN:]))


def _adopt_orphans():
    # type: () -> None
    """A build tool's server detaches itself. This keeps it among our descendants, where it can be found."""
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "prctl(PR_SET_CHILD_SUBREAPER) failed; Linux 3.4 or later is needed")


def _replace_descriptors(log, kept):
    # type: (str, List[int]) -> None
    nothing, output = os.open(os.devnull, os.O_RDONLY), os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
    for source, target in ((nothing, 0), (output, 1), (output, 2)):
        os.dup2(source, target)
    # Pointed at nothing instead of closed: Python objects that own these numbers must not close a later file.
    for descriptor in [int(name) for name in os.listdir("/proc/self/fd")]:
        if descriptor > 2 and descriptor not in kept:
            os.dup2(0, descriptor)
