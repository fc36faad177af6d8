"""Runs a job's commands and applies the fast loop to them."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import contextlib
import os
import shutil
import signal
import sys

from ..errors import FleetError
from ..files import make_dirs, write_pieces_atomically
from ..paths import is_within, real
from . import disk, journal, policy, procfs, profile, signals
from .cadence import Cadence
from .command_lines import jobs_argument
from .enforcer import Enforcer
from .launcher import outputs, service
from .log import Log
from .reporter import Reporter
from .sampler import Sampler
from .tree import TreeReader, action_processes

MYPY = False
if MYPY:
    import subprocess  # noqa: F401
    from typing import Any, Callable, Dict, Iterator, List, Optional, Tuple  # noqa: F401

    from .dead_mans_switch import DeadMansSwitch  # noqa: F401
    from .model import Action, Decision, Sample  # noqa: F401
    from .state_dir import StateDir  # noqa: F401
    from .tool import Tool  # noqa: F401
    from .tree import Tree  # noqa: F401

_MOST_RECORDED_EVICTIONS = 1000
_SAVE_PROFILE_EVERY_S = 900


class Stopped(Exception):
    """Somebody asked for the run to end."""


class Supervisor:
    def __init__(self, state, run_id, limit_mb, tool, switch):
        # type: (StateDir, str, Optional[int], Tool, DeadMansSwitch) -> None
        self.state = state
        self.run_id = run_id
        self.limit_mb = limit_mb
        self.profile = profile.Profile()
        self.log = Log(state.log, state.earlier_log)
        self.launcher = service.Launcher(state, run_id, tool, self.note)
        self.exit_code = None  # type: Optional[int]
        self.peak_mb = 0.0
        self._tool = tool
        self._switch = switch
        self._desk = self.launcher.desk
        self._cadence = Cadence()
        self._reader = TreeReader(tool, [os.getppid(), os.getpid()], own=[os.getppid(), os.getpid()])
        self._enforcer = Enforcer(self._reader, self._desk, self.note, self._warn_of_move)
        self._sampler = Sampler(tool, limit_mb)
        self._child = None  # type: Optional[subprocess.Popen[bytes]]
        self._started_at = self._reported_at = self._saved_at = procfs.uptime()
        self._reporter = Reporter(state.progress, self._started_at)
        self.progress = self._reporter.progress
        self._evictions = 0
        self._terminated = self._is_learning = False
        # Whether a compiler may be answered from a cache.
        self.has_cache = False

    @property
    def evicted(self):
        # type: () -> List[Action]
        """The latest command's actions that it has seen fail because they were evicted."""
        return self._enforcer.evicted

    def run(self, job):
        # type: (Callable[[Supervisor], Dict[str, Any]]) -> None
        """Run the job, end all its processes, and only then record how it went."""
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._terminate)
        try:
            end = dict(self._run_with_reserve(job), outcome="built")
        except FleetError as error:
            end = dict(error.details, outcome="failed", cause=error.cause, remedy=error.remedy)
            end.setdefault("step", self.progress.get("step", ""))
        except Stopped:
            end = {"outcome": "stopped"}
        self.end_commands()
        service.tidy(self.state)
        end.update(throttled_s=int(self._reporter.throttled_s), timeline=self._reporter.timeline.points)
        self.record("end", peak_memory_mb=int(self.peak_mb), **end)

    def begin_step(self, label, limit_mb, stage="running"):
        # type: (str, Optional[int], str) -> None
        """For a job of several steps, each of which begins as a job of its own would."""
        self.end_commands()
        self.limit_mb, self._sampler, self.profile = limit_mb, Sampler(self._tool, limit_mb), profile.Profile()
        self.progress.clear()
        self.progress.update(step=label, stage=stage)
        self._reported_at = 0.0
        self.show_life()

    def show_life(self):
        # type: () -> None
        """For work that is no governed command. It also heeds a request to stop."""
        sample = self.sample()
        self._report(sample, policy.decide(sample, self.profile))

    def end_commands(self):
        # type: () -> None
        """Ends all that was started, and keeps its finished work."""
        signals.interrupt(self._reader)
        self._desk.close()
        signals.end_in_order(self._reader, self._tool, self.log.secrets)
        outputs.settle(self.state)
        shutil.rmtree(self.state.tmp, ignore_errors=True)

    def record(self, event, **fields):
        # type: (str, **Any) -> int
        """Writes to the journal, and says when."""
        elapsed_s = int(procfs.uptime() - self._started_at)
        journal.append(self.state.journal, event, elapsed_s=elapsed_s, **fields)
        return elapsed_s

    def start(self, argv, directory, environment):
        # type: (List[str], str, Dict[str, str]) -> None
        # Killed compilers leave large files behind, and /tmp may be in RAM or on a small eMMC.
        shutil.rmtree(self.state.tmp, ignore_errors=True)
        make_dirs(self.state.tmp)
        self.log.skip_to_end()
        self.exit_code, self._enforcer.evicted = None, []
        self._tool.notice(argv, directory)
        jobs = self._enforcer.most_waiting = policy.look_ahead(self.sample())
        self.launcher.open(directory, jobs)
        more = jobs_argument(argv, jobs) if self.launcher.serves(environment) else ""
        try:
            self._child = signals.spawn(argv + [more] * bool(more), directory, self.variables(environment))
        except OSError as error:
            raise FleetError("Cannot run %s in %s: %s." % (argv[0], directory, error.strerror))

    def variables(self, environment):
        # type: (Dict[str, str]) -> Dict[str, str]
        """The whole environment of a command that is given this one."""
        variables = dict(os.environ, TMPDIR=self.state.tmp)
        variables.update(environment, **self.state.marker)
        return self.launcher.variables(variables)

    @contextlib.contextmanager
    def learning(self):
        # type: () -> Iterator[None]
        """The commands that are watched meanwhile are governed by the job's memory profile, and add to it."""
        was_learning, self._is_learning = self._is_learning, True
        self.profile = self.profile if was_learning else profile.read(self.state)
        self.profile.may_be_cached = self.has_cache
        try:
            yield
        finally:
            self._is_learning = was_learning
            self.save_profile()

    def heed_stop(self):
        # type: () -> None
        if self._terminated or os.path.exists(self.state.stop_request):
            raise Stopped()

    def save_profile(self):
        # type: () -> None
        self._saved_at = procfs.uptime()
        if self.profile.has_news:
            with self.standing_still():
                write_pieces_atomically(self.state.profile, self.profile.pieces())
            self.profile.has_news = False

    def watch(self):
        # type: () -> Iterator[Tuple[Sample, Decision]]
        """Govern the started command until it exits, giving the caller a turn after every decision."""
        while not self._has_exited():
            tree = self._enforcer.read()
            sample = self.sample(tree)
            self.profile.observe(sample.actions)
            decision = policy.decide(sample, self.profile)
            for action in self._enforcer.apply(decision, sample, tree, self.profile):
                self._record_eviction(action)
            self._look_after(tree, sample.time)
            self._report(sample, decision)
            yield sample, decision
            self._enforcer.serve(self._cadence.pause_s(sample, decision), decision, sample, tree, self.profile)
        tree = self._enforcer.read()
        signals.resume(tree.servers + tree.others)
        if self.exit_code:
            disk.check(self.state.path)

    @contextlib.contextmanager
    def standing_still(self):
        # type: () -> Iterator[None]
        """For work that may block: nothing grows or writes unwatched. The next decision resumes the actions."""
        tree = self._enforcer.read()
        self._switch.update(tree)
        signals.hold(tree.servers + tree.others + action_processes(tree))
        try:
            yield
        finally:
            signals.resume_all(tree.servers + tree.others)

    def sample(self, tree=None):
        # type: (Optional[Tree]) -> Sample
        tree = tree or self._enforcer.read()
        self._switch.update(tree)
        sample = self._sampler.sample(tree, self._enforcer.admitted, self._enforcer.ending(), self._desk.turns)
        self.peak_mb = max(self.peak_mb, sample.resident_mb)
        return sample

    def has_hooked_server(self):
        # type: () -> bool
        """Whether the tool's server starts its actions through the launcher."""
        servers = self._enforcer.read().servers
        return bool(servers and self.launcher.hook) and procfs.maps_a_file_in(servers[0].pid, self.state.launcher)

    def note(self, text):
        # type: (str) -> None
        sys.stderr.write("INFO: edgebuild: %s\n" % text)
        sys.stderr.flush()

    def evict_for_good(self, action):
        # type: (Action) -> None
        self.profile.cut_short(action)
        self._enforcer.evict(action, for_good=True)

    def interrupt(self):
        # type: () -> None
        self.profile.abandon_running()
        signals.interrupt(self._reader)

    def kill_everything(self):
        # type: () -> None
        signals.end_all(self._reader, at_once=True)

    def _run_with_reserve(self, job):
        # type: (Callable[[Supervisor], Dict[str, Any]]) -> Dict[str, Any]
        try:
            disk.take_reserve(self.state.reserve)
            return job(self)
        except EnvironmentError as error:
            if error.errno in disk.NO_ROOM:
                raise disk.full(self.state.path)
            raise
        finally:
            disk.release_reserve(self.state.reserve)

    def _record_eviction(self, action):
        # type: (Action) -> None
        sequel = "only a new pass can redo it" if action in self.evicted else "it runs again when it fits"
        self.note("evicted %s at %d MB; %s" % (action.unit or "an action", action.mb, sequel))
        self._evictions += 1
        if self._evictions <= _MOST_RECORDED_EVICTIONS:
            self.record("evict", unit=action.unit, mb=int(action.mb), cpu_s=int(action.cpu_s))

    def _warn_of_move(self, path, aside):
        # type: (str, str) -> None
        if not is_within(path, real(self.state.tmp)):
            text = "An evicted command was writing %s. So that nothing is built on half of it, it is now %s."
            journal.warn(self.state.journal, text % (path, aside))

    def _look_after(self, tree, now):
        # type: (Tree, float) -> None
        # An action runs inside the tool's output folder, wherever that is.
        for folder in [self.state.path] + ["/proc/%d/cwd" % pid for pid in list(tree.actions)[:1]]:
            disk.check(folder)
        if self.log.is_full():
            with self.standing_still():
                self.log.rotate()
        if now > self._saved_at + _SAVE_PROFILE_EVERY_S:
            self.save_profile()
        self._tool.tend(tree.servers, now)
        self._desk.tend(now)

    def _report(self, sample, decision):
        # type: (Sample, Decision) -> None
        if sample.time < self._reported_at + 1:
            return
        self._reported_at = sample.time
        self.heed_stop()
        self._reporter.report(sample, decision)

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
