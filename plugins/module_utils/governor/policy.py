"""The fast loop's decision: which actions run, wait or are evicted. Pure."""

from __future__ import absolute_import, division, print_function

from .forecast import Outlook, expected_cpu_s, is_closing
from .model import Decision
from .queueing import choose_starts

MYPY = False
if MYPY:
    from typing import AbstractSet, List, Tuple  # noqa: F401

    from .model import Action, Sample, Waiter  # noqa: F401
    from .profile import Profile  # noqa: F401

# The share of a memory limit that is left unused, for what is allocated between two samples.
HEADROOM = 0.02
# A compiler may take this much before the quickest next sample. A very small limit gives up only a tenth.
_LEAST_HEADROOM_MB = 40
MOST_WAITING = 256

_ASLEEP_S = 1.0
# A persistent worker sleeps until the build ends, so nothing may wait for an action that has slept this long.
_DORMANT_S = 30.0
# An action with less CPU time has only had its first moments.
_BEGUN_S = 1.0
# Nothing more overtakes an action that has waited this many times as long as the longest running one takes.
_MOST_OVERTAKING = 20
# With less than this to spare, whatever the server started would be evicted at once.
_SPAWN_ROOM_MB = 100
# No compiler is this small. An archiver is, and ends at once; held, it would block its slot and every other link.
_SLIGHT_MB = 20
# Slight actions together may grow into this share of the memory that is left.
_SLIGHT_SHARE = 0.2
# A waiter costs the build tool far less than this, Bazel included.
_ROOM_PER_WAITER_MB = 40


def usable_mb(limit_mb):
    # type: (float) -> float
    return limit_mb - max(HEADROOM * limit_mb, min(_LEAST_HEADROOM_MB, 0.1 * limit_mb))


def look_ahead(sample):
    # type: (Sample) -> int
    """How many actions a build tool may start at once, where they come through the launcher."""
    return int(max(2 * sample.cores, min(sample.room_mb / _ROOM_PER_WAITER_MB, MOST_WAITING)))


def decide(sample, profile):
    # type: (Sample, Profile) -> Decision
    """The action with the most work behind it is never evicted for another, so every pass gets something done."""
    actions = sorted(sample.actions, key=lambda action: (-action.cpu_s, action.id))
    victims = [action for action in actions if has_outgrown(action, sample)]
    others = [action for action in actions if action not in victims]
    victims += _choose_victims(others[1:], -sample.slack_mb - sum(action.mb for action in victims))
    evicted = frozenset(action.id for action in victims)
    slack_mb = sample.slack_mb + sum(action.mb for action in victims)
    if round(slack_mb) < 0:
        return Decision(frozenset(), evicted, [], hold_server=bool(actions), hopeless=not sample.squeezed)

    kept = [action for action in actions if action.id not in evicted]
    # The victims still have their memory.
    running, start = _admit(kept, sample._replace(waiting=()) if victims else sample, profile)
    is_crowded = len(kept) - len(running) > 2 * sample.cores
    is_tight = bool(victims) or slack_mb < _SPAWN_ROOM_MB
    hold_server = (is_tight or is_crowded) and any(action.idle_s < _DORMANT_S for action in running)
    return Decision(frozenset(action.id for action in running), evicted, start, hold_server, hopeless=False)


def after(sample, decision, gone, waiting):
    # type: (Sample, Decision, AbstractSet[int], List[Waiter]) -> Sample
    """The same sample once the decision is carried out and some actions are gone, with no new look at the host."""
    actions = [action._replace(admitted=action.id in decision.run) for action in sample.actions] + decision.start
    freed_mb = sum(action.mb for action in actions if action.id in gone)
    kept = [action for action in actions if action.id not in gone]
    return sample._replace(actions=kept, slack_mb=sample.slack_mb + freed_mb, waiting=waiting)


def has_outgrown(action, sample):
    # type: (Action, Sample) -> bool
    """It does not fit in RAM even alone, and may with its compiler set to spare memory."""
    return bool(action.can_spare and action.mb > sample.room_mb and not sample.squeezed)


def takes_a_core(action):
    # type: (Action) -> bool
    return action.idle_s < _ASLEEP_S


def _choose_victims(candidates, shortfall_mb):
    # type: (List[Action], float) -> List[Action]
    """Lose the least work for the memory gained, and spare the build tool a failed action."""

    def loss(action):
        # type: (Action) -> Tuple[bool, float]
        return not action.can_redo, action.cpu_s / max(min(action.mb, shortfall_mb), 1)

    victims = []  # type: List[Action]
    for action in sorted(candidates, key=loss):
        if shortfall_mb > 0:
            victims.append(action)
            shortfall_mb -= action.mb
    return victims


def _admit(actions, sample, profile):
    # type: (List[Action], Sample, Profile) -> Tuple[List[Action], List[Action]]
    """Those that run, and the waiters that start. `actions` has the one with most work done first."""
    asleep = [action for action in actions if not takes_a_core(action)]
    most_slight = int(_SLIGHT_SHARE * sample.slack_mb / _SLIGHT_MB)
    slight = [action for action in actions if takes_a_core(action) and _is_slight(action)][:most_slight]
    awake = [action for action in actions if takes_a_core(action) and action not in slight]
    awake.sort(key=lambda action: not is_closing(action, profile))
    # One action always runs, fit or not, unless a sleeping one may be about to free its memory.
    least = 1 if all(action.idle_s >= _DORMANT_S for action in asleep) else 0
    outlook = Outlook(sample, profile, sum(action.mb for action in actions), least)

    # Those that run are judged together. One by one, each would be charged for the others' memory for ever.
    running = [action for action in awake if action.admitted or (action is awake[0] and action.cpu_s >= _BEGUN_S)]
    while not outlook.may_go_on(running):
        running.pop()

    patience_s = _MOST_OVERTAKING * max([_BEGUN_S] + [expected_cpu_s(action, profile) for action in running])
    held = [action for action in awake if action not in running]
    for action in sorted(held, key=lambda action: (action.cpu_s < _BEGUN_S, -action.age_s)):
        if outlook.may_join(running, action):
            running.append(action)
        elif action.age_s > patience_s:
            return asleep + running + slight, []
    # What is no compile and is not known to be large is most likely slight too.
    errands = 0 if len(running) < len(awake) else min(most_slight, sample.cores) - len(slight)
    return asleep + running + slight, choose_starts(sample, profile, running, outlook, errands, patience_s)


def _is_slight(action):
    # type: (Action) -> bool
    return not action.can_redo and action.mb < _SLIGHT_MB and action.cpu_s < _BEGUN_S
