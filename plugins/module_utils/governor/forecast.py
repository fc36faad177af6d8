"""How much memory actions will need, and for how long. Pure."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

MYPY = False
if MYPY:
    from typing import Dict, List, Optional, Tuple  # noqa: F401

    from .model import Action, Curve, Sample  # noqa: F401
    from .profile import Profile  # noqa: F401

    # (seconds from now, MB needed until then), in order of time. The last holds for ever.
    Forecast = List[Tuple[float, float]]

# How much larger a unit is taken to be than it was when it was killed.
UNFINISHED_GROWTH = 1.5

_FOREVER = float("inf")
_LOOKAHEAD_S = 0.5
# An action that is this much larger or slower than its curve has been changed, and is taken as unknown.
_LARGER = 1.1
_SLOWER = 1.5
# When an action ends, the tool starts the next, which has about this much by the time it is held.
_SUCCESSOR_MB = 30
# An action starts only if it would fit with all taking this much longer than last time. Then it goes on while it fits.
_OVERRUN = 0.1


class Outlook:
    """Whether some actions fit while they run together and all others rest. So many as `least` always do."""

    def __init__(self, sample, profile, present_mb, least):
        # type: (Sample, Profile, float, int) -> None
        self._sample, self._profile, self._present_mb, self._least = sample, profile, present_mb, least
        self._forecasts = {}  # type: Dict[Tuple[int, float], Forecast]

    def may_go_on(self, group):
        # type: (List[Action]) -> bool
        return self._fits(group, 0)

    def may_join(self, group, action):
        # type: (List[Action], Action) -> bool
        return self._fits(group + [action], _OVERRUN)

    def _fits(self, group, overrun):
        # type: (List[Action], float) -> bool
        if not self._least < len(group) <= self._sample.cores:
            return len(group) <= self._least
        for action in group:
            if (action.id, overrun) not in self._forecasts:
                self._forecasts[action.id, overrun] = forecast(action, self._profile, overrun)
        resting_mb = self._present_mb - sum(action.mb for action in group)
        return (
            resting_mb + highest_sum([self._forecasts[action.id, overrun] for action in group]) <= self._sample.room_mb
        )


def forecast(action, profile, overrun):
    # type: (Action, Profile, float) -> Forecast
    """If the action ran from now on, and stayed at its peak for the share `overrun` of its usual time longer."""
    curve = profile.curves.get(action.unit)
    if curve and curve.complete and action.cpu_s < _SLOWER * curve.cpu_s and action.mb < _LARGER * max(curve.mb):
        ends = [curve.cpu_s * (index + 1) / len(curve.mb) - action.cpu_s for index in range(len(curve.mb))]
        ends[-1] = max(ends[-1], 0) + overrun * curve.cpu_s + _LOOKAHEAD_S
        steps = [(end, max(mb, action.mb)) for end, mb in zip(ends, curve.mb) if end > 0]
        return steps + [(_FOREVER, _SUCCESSOR_MB)]
    soon_mb = _LARGER * action.mb + _LOOKAHEAD_S * action.growth
    return [(_FOREVER, max(soon_mb, expected_peak_mb(curve, profile)))]


def expected_peak_mb(curve, profile):
    # type: (Optional[Curve], Profile) -> float
    if curve is None:
        return profile.typical_mb
    return max(curve.mb) if curve.complete else max(UNFINISHED_GROWTH * max(curve.mb), profile.typical_mb)


def plain_peak_mb(curve):
    # type: (Curve) -> float
    """What a unit is known to need unless its compiler spares memory."""
    return max(curve.plain_mb, max(curve.mb))


def expected_cpu_s(action, profile):
    # type: (Action, Profile) -> float
    curve = profile.curves.get(action.unit)
    return max(action.cpu_s, curve.cpu_s if curve else 0)


def highest_sum(forecasts):
    # type: (List[Forecast]) -> float
    changes = []  # type: List[Tuple[float, float]]
    for steps in forecasts:
        start, level = 0.0, 0.0
        for end, mb in steps:
            changes.append((start, mb - level))
            start, level = end, mb
    total = highest = 0.0
    for dummy, change in sorted(changes):
        total += change
        highest = max(highest, total)
    return highest
