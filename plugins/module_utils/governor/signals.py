"""Starting, holding, resuming and ending the build's processes."""

from __future__ import absolute_import, division, print_function

import os
import signal
import subprocess
import time

from ..paths import raw
from . import procfs
from .command_lines import keeps_going
from .launcher.source import FAILED, NAME
from .tree import action_processes, below

MYPY = False
if MYPY:
    from typing import IO, Dict, Iterable, List, Optional  # noqa: F401

    from ..credentials import Secrets  # noqa: F401
    from .tool import Tool  # noqa: F401
    from .tree import Tree, TreeReader  # noqa: F401

# A server answers slowly on a board that swaps.
SERVER_PATIENCE_S = 120
_TERMINATE_PATIENCE_S = 10


def spawn(argv, directory, environment, stream=None):
    # type: (List[str], str, Dict[str, str], Optional[IO[str]]) -> subprocess.Popen[bytes]
    return subprocess.Popen(
        [raw(word) for word in argv],
        cwd=raw(directory),
        env={raw(name): raw(value) for name, value in environment.items()},
        close_fds=True,
        preexec_fn=_reset,
        stdin=stream,
        stdout=stream,
        stderr=stream,
    )


def holdable(processes):
    # type: (Iterable[procfs.Process]) -> List[procfs.Process]
    return [process for process in processes if not process.is_wrapper]


def hold(processes):
    # type: (Iterable[procfs.Process]) -> None
    _send((process for process in holdable(processes) if process.state != "T"), signal.SIGSTOP)


def hold_all(processes):
    # type: (Iterable[procfs.Process]) -> None
    """For processes that were read before they were resumed."""
    _send(holdable(processes), signal.SIGSTOP)


def resume(processes):
    # type: (Iterable[procfs.Process]) -> None
    _send((process for process in processes if process.state == "T"), signal.SIGCONT)


def resume_all(processes):
    # type: (Iterable[procfs.Process]) -> None
    """For processes that were read before they were held."""
    _send(holdable(processes), signal.SIGCONT)


def kill(processes):
    # type: (Iterable[procfs.Process]) -> None
    """Give parents first: a script that outlived its compiler could report success for half an output."""
    _send(processes, signal.SIGKILL)


def terminate(processes):
    # type: (List[procfs.Process]) -> None
    _send(processes, signal.SIGTERM)
    resume_all(processes)


def evict(processes):
    # type: (Iterable[procfs.Process]) -> None
    """The wrapper lives to report the kill."""
    kill(holdable(processes))


def cut_short_failed(tree, with_running):
    # type: (Tree, bool) -> None
    """A make or a Ninja that has met an error only waits for what it has started, which may be hundreds of compiles."""
    ended = []  # type: List[procfs.Process]
    for failed in [process for process in tree.others if process.name.endswith(FAILED)]:
        if keeps_going(procfs.read_argv(failed.pid) or [""]):
            continue
        launchers = [process for process in below(failed, tree) if process.name == NAME]
        if with_running and failed.name.startswith("ninja"):
            # This way it does not list each of them as a failure.
            _send([failed], signal.SIGINT)
            resume_all([failed] + below(failed, tree))
        for launcher in launchers:
            if with_running or launcher.pid not in tree.actions:
                ended += tree.actions.get(launcher.pid, [launcher])
    terminate(ended)


def offer_to_oom_killer(pid):
    # type: (int) -> None
    """Should the kernel have to kill after all, let it take an action, not the build tool or sshd."""
    try:
        with open("/proc/%d/oom_score_adj" % pid, "w") as stream:
            stream.write("900")
    except EnvironmentError:
        pass


def interrupt(reader):
    # type: (TreeReader) -> None
    """End the running command as Ctrl-C would, so that the tool keeps every finished action. Its server stays."""
    tree = reader.read()
    resume_all(tree.servers + tree.others)
    _send(commands(tree), signal.SIGINT)
    deadline = procfs.uptime() + (SERVER_PATIENCE_S if tree.servers else _TERMINATE_PATIENCE_S)
    while (commands(tree) or tree.actions) and procfs.uptime() < deadline:
        # Their work is lost anyway, and resuming them all at once could break the memory limit.
        kill(action_processes(tree))
        time.sleep(0.02)
        tree = reader.read()
    kill(commands(tree))


def end_all(reader, at_once=False):
    # type: (TreeReader, bool) -> None
    started = procfs.uptime()
    tree = reader.read()
    _send(tree.servers, signal.SIGTERM)
    while (tree.servers or tree.others or tree.actions) and procfs.uptime() < started + SERVER_PATIENCE_S:
        overdue = at_once or procfs.uptime() > started + _TERMINATE_PATIENCE_S
        kill(action_processes(tree) + tree.others + (tree.servers if overdue else []))
        time.sleep(0.02)
        tree = reader.read()


def end_in_order(reader, tool, secrets=None):
    # type: (TreeReader, Tool, Optional[Secrets]) -> None
    """Ends all of a job's processes without losing finished work."""
    interrupt(reader)
    tool.save_work(reader.read().servers)
    end_all(reader)
    tool.tidy(secrets)


def _reset():
    # type: () -> None
    """For a new child, which would inherit what Python and the keeper ignore."""
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)


def commands(tree):
    # type: (Tree) -> List[procfs.Process]
    """A server that has not left our session was started in the foreground, and so is itself the command."""
    return tree.others + [server for server in tree.servers if server.session == os.getsid(0)]


def _send(processes, number):
    # type: (Iterable[procfs.Process], int) -> None
    for process in processes:
        try:
            os.kill(process.pid, number)
        except OSError:  # It has ended since it was read.
            pass
