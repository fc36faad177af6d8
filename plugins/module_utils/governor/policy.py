"""The fast loop's decision: which actions run, wait or are evicted. Pure."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

from .model import Decision

MYPY = False
if MYPY:
    from typing import List, Optional, Tuple  # noqa: F401

    from .model import Action, Curve, Sample  # noqa: F401
    from .profile import Profile  # noqa: F401

    # (seconds from now, MB needed until then), in order of time.
    Forecast = List[Tuple[float, float]]

# How much larger a unit is taken to be than it was when it was killed.
UNFINISHED_GROWTH = 1.5

_FOREVER = float("inf")
_ASLEEP_S = 1.0
# A persistent worker sleeps until the build ends, so nothing may wait for an action that has slept this long.
_DORMANT_S = 30.0
# With less than this to spare, whatever Bazel started would be evicted at once.
_SPAWN_ROOM_MB = 100
_MARGIN = 1.1
_LOOKAHEAD_S = 0.3
_FASTEST_GROWTH_MB_PER_S = 2000


def decide(sample, profile):
    # type: (Sample, Profile) -> Decision
    """The action with the most work behind it is never evicted for another, so every pass gets something done."""
    actions = sorted(sample.actions, key=lambda action: (-action.cpu_s, action.id))
    victims = _choose_victims(actions[1:], -sample.slack_mb)
    evicted = frozenset(action.id for action in victims)
    slack_mb = sample.slack_mb + sum(action.mb for action in victims)
    if slack_mb < 0:
        return Decision(frozenset(), evicted, hold_bazel=bool(actions), hopeless=not sample.squeezed)

    running = _admit([action for action in actions if action.id not in evicted], sample, profile)
    hold_bazel = (bool(victims) or slack_mb < _SPAWN_ROOM_MB) and any(action.idle_s < _DORMANT_S for action in running)
    return Decision(frozenset(action.id for action in running), evicted, hold_bazel, hopeless=False)


def seconds_until_next_sample(sample, decision):
    # type: (Sample, Decision) -> float
    """Soon enough that the fastest allocators cannot get more than 2% past the limit."""
    growing = max(1, len(decision.run)) if decision.hold_bazel else sample.cores
    leeway_mb = max(0, sample.slack_mb) + 0.02 * sample.resident_mb
    return min(max(leeway_mb / (growing * _FASTEST_GROWTH_MB_PER_S), 0.005), 0.1)


def takes_a_core(action):
    # type: (Action) -> bool
    return action.idle_s < _ASLEEP_S


def expected_peak_mb(curve, profile):
    # type: (Optional[Curve], Profile) -> float
    if curve is None:
        return profile.typical_mb
    return max(curve.mb) if curve.complete else max(UNFINISHED_GROWTH * max(curve.mb), profile.typical_mb)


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
    running = [action for action in actions if not takes_a_core(action)]
    forecasts = [[(_FOREVER, action.mb)] for action in running]
    candidates = [action for action in actions if takes_a_core(action)]
    waiting_mb = sum(action.mb for action in candidates)
    free_cores = sample.cores
    for action in candidates:
        if not free_cores:
            break
        forecast = _forecast(action, profile)
        alone = all(other.idle_s >= _DORMANT_S for other in running)
        if alone or _highest_sum(forecasts + [forecast]) + waiting_mb - action.mb <= sample.room_mb:
            running.append(action)
            forecasts.append(forecast)
            waiting_mb -= action.mb
            free_cores -= 1
    return running


def _forecast(action, profile):
    # type: (Action, Profile) -> Forecast
    curve = profile.curves.get(action.unit)
    if curve and curve.complete and action.cpu_s < _MARGIN * curve.cpu_s and action.mb < _MARGIN * max(curve.mb):
        ends = [curve.cpu_s * (index + 1) / len(curve.mb) - action.cpu_s for index in range(len(curve.mb))]
        ends[-1] += (_MARGIN - 1) * curve.cpu_s + _LOOKAHEAD_S
        return [(end, max(mb, action.mb)) for end, mb in zip(ends, curve.mb) if end > 0]
    soon_mb = _MARGIN * action.mb + _LOOKAHEAD_S * action.growth
    return [(_FOREVER, max(soon_mb, expected_peak_mb(curve, profile)))]


def _highest_sum(forecasts):
    # type: (List[Forecast]) -> float
    changes = []  # type: List[Tuple[float, float]]
    for forecast in forecasts:
        start, level = 0.0, 0.0
        for end, mb in forecast:
            changes.append((start, mb - level))
            start, level = end, mb
        changes.append((start, -level))
    total = highest = 0.0
    for _, change in sorted(changes):
        total += change
        highest = max(highest, total)
    return highest
