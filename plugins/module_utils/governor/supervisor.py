"""Runs a job's commands and applies the fast loop to them."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import json
import os
import shutil
import signal
import subprocess
import sys
import time

from ansible.module_utils.common.text.converters import to_native

from ..errors import FleetError
from ..files import make_dirs
from ..paths import raw
from . import journal, policy, procfs, signals
from .profile import Profile
from .sampler import Sampler
from .tree import TreeReader

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterator, List, Optional, Set, Tuple  # noqa: F401

    from .model import Action, Decision, Sample  # noqa: F401
    from .state_dir import StateDir  # noqa: F401
    from .tree import Tree  # noqa: F401

_LONGEST_LINE = 1 << 16
_PROGRESS_BYTES = 512


class Stopped(Exception):
    """Somebody asked for the run to end."""


class Supervisor:
    def __init__(self, state, run_id, limit_mb):
        # type: (StateDir, str, Optional[int]) -> None
        self.state = state
        self.run_id = run_id
        self.limit_mb = limit_mb
        self.profile = Profile()
        self.progress = {}  # type: Dict[str, Any]
        self.evicted = []  # type: List[Action]
        self.exit_code = None  # type: Optional[int]
        self.peak_mb = 0.0
        self._reader = TreeReader([os.getppid(), os.getpid()], own=[os.getppid(), os.getpid()])
        self._sampler = Sampler(limit_mb)
        self._log = os.open(state.log, os.O_RDONLY)
        self._progress_file = open(state.progress, "w")  # noqa: SIM115
        self._unfinished_line = b""
        self._child = None  # type: Optional[subprocess.Popen[bytes]]
        self._held = set()  # type: Set[int]
        self._dying = set()  # type: Set[int]
        self._started_at = self._reported_at = procfs.uptime()
        self._terminated = False

    def run(self, job):
        # type: (Callable[[Supervisor], Dict[str, Any]]) -> None
        """Run the job, end all its processes, and only then record how it went."""
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._terminate)
        try:
            end = dict(job(self), outcome="built")
        except FleetError as error:
            end = dict(error.details, outcome="failed", cause=error.cause, remedy=error.remedy)
        except Stopped:
            end = {"outcome": "stopped"}
        signals.end_all(self._reader)
        shutil.rmtree(self.state.tmp, ignore_errors=True)
        elapsed_s = int(procfs.uptime() - self._started_at)
        journal.append(self.state.journal, "end", peak_memory_mb=int(self.peak_mb), elapsed_s=elapsed_s, **end)

    def start(self, argv, directory, environment):
        # type: (List[str], str, Dict[str, str]) -> None
        # Killed compilers leave large files behind, and /tmp may be in RAM or on a small eMMC.
        shutil.rmtree(self.state.tmp, ignore_errors=True)
        make_dirs(self.state.tmp)
        variables = dict(os.environ, TMPDIR=self.state.tmp)
        variables.update(environment, **self.state.marker)
        os.lseek(self._log, 0, os.SEEK_END)
        self.exit_code, self.evicted, self._unfinished_line = None, [], b""
        try:
            self._child = subprocess.Popen(
                [raw(word) for word in argv],
                cwd=raw(directory),
                env={raw(name): raw(value) for name, value in variables.items()},
                close_fds=True,
                preexec_fn=_reset_signals,
            )
        except OSError as error:
            raise FleetError("Cannot run %s in %s: %s." % (argv[0], directory, error.strerror))

    def watch(self):
        # type: () -> Iterator[Tuple[Sample, Decision]]
        """Govern the started command until it exits, giving the caller a turn after every decision."""
        while not self._has_exited():
            tree = self._reader.read()
            sample = self.sample(tree)
            self.profile.observe(sample.actions)
            decision = policy.decide(sample, self.profile)
            self._apply(decision, sample, tree)
            self._report(sample, decision)
            yield sample, decision
            time.sleep(policy.seconds_until_next_sample(sample, decision))
        signals.resume(self._reader.read().servers)

    def sample(self, tree=None):
        # type: (Optional[Tree]) -> Sample
        sample = self._sampler.sample(tree or self._reader.read(), self._held, self._dying)
        self.peak_mb = max(self.peak_mb, sample.resident_mb)
        return sample

    def new_lines(self):
        # type: () -> Iterator[str]
        for block in iter(lambda: os.read(self._log, _LONGEST_LINE), b""):
            lines = (self._unfinished_line + block).split(b"\n")
            self._unfinished_line = lines.pop()[:_LONGEST_LINE]
            for line in lines:
                yield to_native(line.decode("utf-8", "replace")).rstrip("\r")

    def note(self, text):
        # type: (str) -> None
        sys.stderr.write("INFO: edgebuild: %s\n" % text)
        sys.stderr.flush()

    def evict(self, action):
        # type: (Action) -> None
        signals.evict(self._reader.read().actions.get(action.id, []))
        self._dying.add(action.id)
        self.evicted.append(action)
        self.profile.cut_short(action)

    def interrupt(self):
        # type: () -> None
        self.profile.abandon_running()
        signals.interrupt(self._reader)

    def kill_everything(self):
        # type: () -> None
        signals.end_all(self._reader, at_once=True)

    def _apply(self, decision, sample, tree):
        # type: (Decision, Sample, Tree) -> None
        victims = [action for action in sample.actions if action.id in decision.evict]
        # Recording an eviction may block for long, and nothing may grow unwatched meanwhile.
        running = frozenset() if victims else decision.run
        self._dying &= set(tree.actions)
        for pid in self._dying:
            # Its wrapper may not have started anything yet when it was evicted.
            signals.evict(tree.actions[pid])
        self._held = {action.id for action in sample.actions} - running
        for action in sample.actions:
            (signals.resume if action.id in running else signals.hold)(tree.actions[action.id])
        (signals.hold if decision.hold_bazel else signals.resume)(tree.servers)
        for action in victims:
            self.evict(action)
        for action in victims:
            self.note("evicted %s at %d MB; the next pass redoes it" % (action.unit or "an action", action.mb))
            journal.append(self.state.journal, "evict", unit=action.unit, mb=int(action.mb), cpu_s=int(action.cpu_s))

    def _report(self, sample, decision):
        # type: (Sample, Decision) -> None
        if sample.time < self._reported_at + 1:
            return
        self._reported_at = sample.time
        if self._terminated or os.path.exists(self.state.stop_request):
            raise Stopped()
        self.progress.update(
            elapsed_s=int(sample.time - self._started_at),
            running=len(decision.run),
            held=len(self._held),
            memory_mb=int(sample.resident_mb),
            swap_mb=int(sample.swapped_mb),
        )
        # In place: replacing a file makes ext4 write it out, which would wear an SD card and could block.
        self._progress_file.seek(0)
        self._progress_file.write(json.dumps(self.progress).ljust(_PROGRESS_BYTES))
        self._progress_file.flush()

    def _has_exited(self):
        # type: () -> bool
        """Also reaps the orphans that this process has adopted."""
        while self._child and self.exit_code is None:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if not pid:
                return False
            if pid == self._child.pid:
                killed = os.WIFSIGNALED(status)
                self.exit_code = self._child.returncode = (
                    128 + os.WTERMSIG(status) if killed else os.WEXITSTATUS(status)
                )
        if self._terminated:
            raise Stopped()
        return True

    def _terminate(self, *_):
        # type: (*object) -> None
        self._terminated = True


def _reset_signals():
    # type: () -> None
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
