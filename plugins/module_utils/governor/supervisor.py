"""Runs a job's commands and applies the fast loop to them."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import contextlib
import os
import shutil
import signal
import sys
import time

from ..errors import FleetError
from ..files import make_dirs, write_pieces_atomically
from . import disk, journal, policy, procfs, profile, signals
from .cadence import Cadence
from .command_lines import jobs_argument
from .launcher import outputs, service
from .launcher.desk import RUNNING, WAITING
from .log import Log
from .reporter import Reporter
from .sampler import Sampler
from .tree import TreeReader, action_processes, is_dispatcher

MYPY = False
if MYPY:
    import subprocess  # noqa: F401
    from typing import Any, Callable, Dict, FrozenSet, Iterator, List, Optional, Set, Tuple  # noqa: F401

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
        # Of the latest command: those that no launcher redoes, so that the build tool sees them fail.
        self.evicted = []  # type: List[Action]
        self.exit_code = None  # type: Optional[int]
        self.peak_mb = 0.0
        self._tool = tool
        self._switch = switch
        self._desk = self.launcher.desk
        self._cadence = Cadence()
        self._reader = TreeReader(tool, [os.getppid(), os.getpid()], own=[os.getppid(), os.getpid()])
        self._sampler = Sampler(tool, limit_mb)
        self._child = None  # type: Optional[subprocess.Popen[bytes]]
        self._admitted = frozenset()  # type: FrozenSet[int]
        self._dying = set()  # type: Set[int]
        self._started_at = self._reported_at = self._saved_at = procfs.uptime()
        self._reporter = Reporter(state.progress, self._started_at)
        self.progress = self._reporter.progress
        self._evictions = 0
        self._terminated = False

    def run(self, job):
        # type: (Callable[[Supervisor], Dict[str, Any]]) -> None
        """Run the job, end all its processes, and only then record how it went."""
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._terminate)
        try:
            end = dict(self._run_with_reserve(job), outcome="built")
        except FleetError as error:
            end = dict(error.details, outcome="failed", cause=error.cause, remedy=error.remedy)
        except Stopped:
            end = {"outcome": "stopped"}
        self.end_commands()
        service.tidy(self.state)
        end.update(throttled_s=int(self._reporter.throttled_s), timeline=self._reporter.timeline.points)
        self.record("end", peak_memory_mb=int(self.peak_mb), **end)

    def begin_step(self, label, limit_mb):
        # type: (str, Optional[int]) -> None
        """For a job of several steps, each of which begins as a job of its own would."""
        self.end_commands()
        self.limit_mb, self._sampler, self.profile = limit_mb, Sampler(self._tool, limit_mb), profile.Profile()
        self.progress.clear()
        self.progress.update(step=label, stage="running")
        sample, self._reported_at = self.sample(), 0.0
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
        self.exit_code, self.evicted = None, []
        self._tool.notice(argv, directory)
        jobs = policy.look_ahead(self.sample())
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
        self.profile = profile.read(self.state)
        try:
            yield
        finally:
            self.save_profile()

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
            tree = self._read()
            sample = self.sample(tree)
            self.profile.observe(sample.actions)
            decision = policy.decide(sample, self.profile)
            self._apply(decision, sample, tree)
            self._look_after(tree, sample.time)
            self._report(sample, decision)
            yield sample, decision
            self._serve(sample, decision, tree)
        self._take_ended()
        tree = self._read()
        signals.resume(tree.servers + tree.others)
        if self.exit_code:
            disk.check(self.state.path)

    @contextlib.contextmanager
    def standing_still(self):
        # type: () -> Iterator[None]
        """For work that may block: nothing grows or writes unwatched. The next decision resumes the actions."""
        tree = self._read()
        self._switch.update(tree)
        signals.hold(tree.servers + tree.others + action_processes(tree))
        try:
            yield
        finally:
            signals.resume_all(tree.servers + tree.others)

    def sample(self, tree=None):
        # type: (Optional[Tree]) -> Sample
        tree = tree or self._read()
        self._switch.update(tree)
        sample = self._sampler.sample(tree, self._admitted, self._ending(), self._desk.turns)
        self.peak_mb = max(self.peak_mb, sample.resident_mb)
        return sample

    def has_hooked_server(self):
        # type: () -> bool
        """Whether the tool's server starts its actions through the launcher."""
        servers = self._read().servers
        return bool(servers and self.launcher.hook) and procfs.maps_a_file_in(servers[0].pid, self.state.launcher)

    def note(self, text):
        # type: (str) -> None
        sys.stderr.write("INFO: edgebuild: %s\n" % text)
        sys.stderr.flush()

    def evict(self, action, for_good=False):
        # type: (Action, bool) -> None
        if for_good or not self._desk.expect_eviction(action.id):
            self._desk.forbid_redo(action.id)
            self._dying.add(action.id)
            self.evicted.append(action)
        signals.evict(self._read().actions.get(action.id, []))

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

    def _read(self):
        # type: () -> Tree
        tree = self._reader.read({pid for pid, turn in self._desk.turns.items() if turn.state == WAITING})
        self._desk.requeue(lambda pid: any(process.state != "Z" for process in tree.actions.get(pid, [])[1:]))
        return tree

    def _ending(self):
        # type: () -> Set[int]
        """The actions of which nothing is to run on: the evicted, and the launchers between two attempts."""
        return self._dying | {pid for pid, turn in self._desk.turns.items() if turn.state != RUNNING}

    def _apply(self, decision, sample, tree):
        # type: (Decision, Sample, Tree) -> None
        victims = [action for action in sample.actions if action.id in decision.evict]
        self._dying &= set(tree.actions)
        for pid in self._ending().intersection(tree.actions):
            # Its wrapper may not have started anything yet when it was evicted.
            signals.evict(tree.actions[pid])
        for action in sample.actions:
            # Recording an eviction may block for long, and nothing may grow unwatched meanwhile.
            (signals.resume if action.id in decision.run and not victims else signals.hold)(tree.actions[action.id])
        tools = tree.servers + list(filter(is_dispatcher, tree.others))
        (signals.hold if decision.hold_server else signals.resume)(tools)
        # These may have been held as actions, just before a launcher appeared among them.
        signals.resume(process for process in tree.others + tree.parked if not is_dispatcher(process))
        self._admit(decision)
        for action in victims:
            self.profile.cut_short(action, policy.has_outgrown(action, sample))
            self.evict(action)
        for action in victims:
            self._record_eviction(action, action not in self.evicted)

    def _admit(self, decision):
        # type: (Decision) -> None
        self._admitted = decision.run.union(action.id for action in decision.start)
        for action in decision.start:
            if action.is_sparing:
                self.note("%s does not fit in RAM, so its compiler is set to spare memory" % action.unit)
            self._desk.start(action.id, action.is_sparing)

    def _serve(self, sample, decision, tree):
        # type: (Sample, Decision, Tree) -> None
        """Until the next sample is due, a core that a launcher gives back is filled at once, by the last sample."""
        left_s = self._cadence.pause_s(sample, decision)
        due_at = procfs.uptime() + left_s
        if decision.evict or decision.hopeless:
            time.sleep(left_s)
            self._desk.listen(0)
            return
        while left_s > 0 and self._desk.listen(left_s):
            ended = self._take_ended()
            if ended or self._may_start_one(sample, decision):
                sample = policy.after(sample, decision, ended | self._ending(), self._desk.waiting())
                decision = policy.decide(sample, self.profile)
                if decision.evict or decision.hopeless:
                    return
                for pid in decision.run - self._admitted:
                    signals.resume_all(tree.actions.get(pid, []))
                self._admit(decision)
            left_s = due_at - procfs.uptime()

    def _may_start_one(self, sample, decision):
        # type: (Sample, Decision) -> bool
        """Spares a decision for each of the hundreds that come to wait while the cores are taken."""
        compiling = [one for one in sample.actions + decision.start if one.can_redo and one.id in self._admitted]
        return sum(map(policy.takes_a_core, compiling)) < sample.cores

    def _take_ended(self):
        # type: () -> Set[int]
        ended = self._desk.take_ended()
        for pid, succeeded in ended:
            if not succeeded:
                self.profile.abandon(pid)
        return {pid for pid, dummy in ended}

    def _record_eviction(self, action, is_redone):
        # type: (Action, bool) -> None
        sequel = "it runs again when it fits" if is_redone else "the next pass redoes it"
        self.note("evicted %s at %d MB; %s" % (action.unit or "an action", action.mb, sequel))
        self._evictions += 1
        if self._evictions <= _MOST_RECORDED_EVICTIONS:
            self.record("evict", unit=action.unit, mb=int(action.mb), cpu_s=int(action.cpu_s))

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
        # After our own eviction the running actions finish, so that each pass gets something done.
        signals.cut_short_failed(tree, with_running=not self.evicted)
        self._tool.tend(tree.servers, now)
        self._desk.tend(now)

    def _report(self, sample, decision):
        # type: (Sample, Decision) -> None
        if sample.time < self._reported_at + 1:
            return
        self._reported_at = sample.time
        if self._terminated or os.path.exists(self.state.stop_request):
            raise Stopped()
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
