"""Carries the policy's decisions out: with signals, and with the launchers' turns."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import time

from . import policy, procfs, remains, signals
from .launcher.desk import AWAY, RUNNING, WAITING
from .tree import is_dispatcher

MYPY = False
if MYPY:
    from typing import Callable, FrozenSet, List, Set  # noqa: F401

    from .launcher.desk import Desk  # noqa: F401
    from .model import Action, Decision, Sample  # noqa: F401
    from .profile import Profile  # noqa: F401
    from .tree import Tree, TreeReader  # noqa: F401


class Enforcer:
    def __init__(self, reader, desk, note, tell_of_move):
        # type: (TreeReader, Desk, Callable[[str], None], Callable[[str, str], None]) -> None
        self._reader, self._desk, self._note, self._tell_of_move = reader, desk, note, tell_of_move
        self.admitted = frozenset()  # type: FrozenSet[int]
        # Of the latest command: those that no launcher redoes, so that the build tool sees them fail.
        self.evicted = []  # type: List[Action]
        # make -j has no bound of its own, so it is held while more than this many wait.
        self.most_waiting = 0
        self._dying = set()  # type: Set[int]
        self._has_failure = False

    def read(self):
        # type: () -> Tree
        tree = self._reader.read({pid for pid, turn in self._desk.turns.items() if turn.state == WAITING})
        self._desk.requeue(lambda pid: any(process.state != "Z" for process in tree.actions.get(pid, [])[1:]))
        # What only talks to a helper takes no core, and teaches nothing about its unit.
        for pid in [pid for pid, turn in self._desk.turns.items() if turn.state == AWAY]:
            tree.others.extend(tree.actions.pop(pid, []))
        return tree

    def ending(self):
        # type: () -> Set[int]
        """The actions of which nothing is to run on: the evicted, and the launchers between two attempts."""
        return self._dying | {pid for pid, turn in self._desk.turns.items() if turn.state != RUNNING}

    def apply(self, decision, sample, tree, profile):
        # type: (Decision, Sample, Tree, Profile) -> List[Action]
        """Gives the actions that it has evicted."""
        victims = [action for action in sample.actions if action.id in decision.evict]
        self._dying &= set(tree.actions)
        for pid in self.ending().intersection(tree.actions):
            # Its wrapper may not have started anything yet when it was evicted.
            signals.evict(tree.actions[pid])
        for action in sample.actions:
            # Recording an eviction may block for long, and nothing may grow unwatched meanwhile.
            (signals.resume if action.id in decision.run and not victims else signals.hold)(tree.actions[action.id])
        (signals.hold if decision.hold_server else signals.resume)(tree.servers)
        # A make that is held would not notice that a compile has failed.
        is_ahead = len(sample.waiting) > self.most_waiting and not self._has_failure
        (signals.hold if decision.hold_server or is_ahead else signals.resume)(filter(is_dispatcher, tree.others))
        # These may have been held as actions, just before a launcher appeared among them.
        signals.resume(process for process in tree.others + tree.parked if not is_dispatcher(process))
        self._has_failure = False
        self._admit(decision)
        for action in victims:
            profile.cut_short(action, policy.has_outgrown(action, sample))
            self.evict(action)
        # After our own eviction the running actions finish, so that each pass gets something done.
        signals.cut_short_failed(tree, with_running=not self.evicted)
        return victims

    def evict(self, action, for_good=False):
        # type: (Action, bool) -> None
        is_redone, tree = self._desk.expect_eviction(action.id, for_good), self.read()
        family = tree.actions.get(action.id, [])
        if not is_redone:
            self._dying.add(action.id)
            self.evicted.append(action)
        # A server sees to its own actions' outputs.
        if family and not (is_redone or tree.servers):
            for path, aside in remains.evict_recipe(family, tree).items():
                self._tell_of_move(path, aside)
        else:
            signals.evict(family)

    def serve(self, seconds, decision, sample, tree, profile):
        # type: (float, Decision, Sample, Tree, Profile) -> None
        """Until the next sample is due, a core that a launcher gives back is filled at once, by the last sample."""
        if decision.evict or decision.hopeless:
            time.sleep(seconds)
            self._desk.listen(0)
            self._take_ended(profile)
            return
        due_at = procfs.uptime() + seconds
        while seconds > 0 and self._desk.listen(seconds):
            ended, waiting = self._take_ended(profile), self._desk.waiting()
            if len(waiting) > max(self.most_waiting, len(sample.waiting)):
                signals.hold_all(filter(is_dispatcher, tree.others))
            if ended or self._has_a_free_core(decision, sample):
                sample = policy.after(sample, decision, ended | self.ending(), waiting)
                decision = policy.decide(sample, profile)
                if decision.evict or decision.hopeless:
                    return
                for pid in decision.run - self.admitted:
                    signals.resume_all(tree.actions.get(pid, []))
                self._admit(decision)
            seconds = due_at - procfs.uptime()

    def _admit(self, decision):
        # type: (Decision) -> None
        self.admitted = decision.run.union(action.id for action in decision.start)
        for action in decision.start:
            if action.is_sparing:
                self._note("%s does not fit in RAM, so its compiler is set to spare memory" % action.unit)
            self._desk.start(action.id, action.is_sparing)
        if self._desk.helpers:
            self._desk.share_out()

    def _has_a_free_core(self, decision, sample):
        # type: (Decision, Sample) -> bool
        """Spares a decision for each of the hundreds that come to wait while the cores are taken."""
        compiling = [one for one in sample.actions + decision.start if one.can_redo and one.id in self.admitted]
        return sum(map(policy.takes_a_core, compiling)) < sample.cores

    def _take_ended(self, profile):
        # type: (Profile) -> Set[int]
        ended = self._desk.take_ended()
        for pid, succeeded in ended:
            if not succeeded:
                profile.abandon(pid)
                self._has_failure = True
        return {pid for pid, dummy in ended}
