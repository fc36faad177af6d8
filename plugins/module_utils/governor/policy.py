"""The fast loop's decision: which actions run, wait or are evicted. Pure."""

from __future__ import absolute_import, division, print_function

from .forecast import expected_cpu_s, forecast, highest_sum
from .model import Decision

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

    from .model import Action, Sample  # noqa: F401
    from .profile import Profile  # noqa: F401

# The share of a memory limit that is left unused, for what is allocated between two samples.
HEADROOM = 0.02

_ASLEEP_S = 1.0
# A persistent worker sleeps until the build ends, so nothing may wait for an action that has slept this long.
_DORMANT_S = 30.0
# An action with less CPU time has only had its first moments.
_BEGUN_S = 1.0
# An action starts only if it would fit with all taking this much longer than last time. Then it goes on while it fits.
_OVERRUN = 0.1
# Nothing more overtakes an action that has waited this many times as long as the longest running one takes.
_MOST_OVERTAKING = 20
# With less than this to spare, whatever the server started would be evicted at once.
_SPAWN_ROOM_MB = 100
# No compiler is this small. An archiver is, and ends at once; held, it would block its slot and every other link.
_SLIGHT_MB = 20


def decide(sample, profile):
    # type: (Sample, Profile) -> Decision
    """The action with the most work behind it is never evicted for another, so every pass gets something done."""
    actions = sorted(sample.actions, key=lambda action: (-action.cpu_s, action.id))
    victims = _choose_victims(actions[1:], -sample.slack_mb)
    evicted = frozenset(action.id for action in victims)
    slack_mb = sample.slack_mb + sum(action.mb for action in victims)
    if slack_mb < 0:
        return Decision(frozenset(), evicted, hold_server=bool(actions), hopeless=not sample.squeezed)

    running = _admit([action for action in actions if action.id not in evicted], sample, profile)
    hold_server = (bool(victims) or slack_mb < _SPAWN_ROOM_MB) and any(action.idle_s < _DORMANT_S for action in running)
    return Decision(frozenset(action.id for action in running), evicted, hold_server, hopeless=False)


def takes_a_core(action):
    # type: (Action) -> bool
    return action.idle_s < _ASLEEP_S


def _choose_victims(candidates, shortfall_mb):
    # type: (List[Action], float) -> List[Action]
    """Lose the least work for the memory gained."""
    victims = []  # type: List[Action]
    for action in sorted(candidates, key=lambda action: action.cpu_s / max(min(action.mb, shortfall_mb), 1)):
        if shortfall_mb > 0:
            victims.append(action)
            shortfall_mb -= action.mb
    return victims


def _admit(actions, sample, profile):
    # type: (List[Action], Sample, Profile) -> List[Action]
    """`actions` has the one with most work done first."""
    asleep = [action for action in actions if not takes_a_core(action)]
    awake = [action for action in actions if takes_a_core(action)]
    present_mb = sum(action.mb for action in actions)
    # One action always runs, fit or not, unless a sleeping one may be about to free its memory.
    least = 1 if all(action.idle_s >= _DORMANT_S for action in asleep) else 0

    def fits(group, overrun):
        # type: (List[Action], float) -> bool
        if not least < len(group) <= sample.cores:
            return len(group) <= least
        resting_mb = present_mb - sum(action.mb for action in group)
        return resting_mb + highest_sum([forecast(action, profile, overrun) for action in group]) <= sample.room_mb

    # Those that run are judged together. One by one, each would be charged for the others' memory for ever.
    running = [action for action in awake if action.admitted or (action is awake[0] and action.cpu_s >= _BEGUN_S)]
    while not fits(running, 0):
        running.pop()

    patience_s = _MOST_OVERTAKING * max([_BEGUN_S] + [expected_cpu_s(action, profile) for action in running])
    waiting = [action for action in awake if action not in running]
    for action in sorted(waiting, key=lambda action: (action.cpu_s < _BEGUN_S, -action.age_s)):
        if fits(running + [action], _OVERRUN):
            running.append(action)
        elif action.age_s > patience_s:
            return asleep + running
    slight = [action for action in awake if action not in running and _is_slight(action)]
    return asleep + running + (slight if sample.slack_mb >= _SPAWN_ROOM_MB else [])


def _is_slight(action):
    # type: (Action) -> bool
    return action.mb < _SLIGHT_MB and action.cpu_s < _BEGUN_S
