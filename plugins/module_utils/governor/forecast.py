"""How much memory actions will need, and for how long. Pure."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

from collections import namedtuple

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
_LEAST_LEFT_S = 0.1
# An action that is this much larger or slower than its curve has been changed, and is taken as unknown.
_LARGER = 1.1
_SLOWER = 1.5
_CLOSING = 0.8
# An action starts only if it would fit with all taking this much longer than last time. Then it goes on while it fits.
_OVERRUN = 0.05
# A compile within this share of the room is cheap to hold or to redo, and needs no such margin.
_CHEAP_SHARE = 0.3

# How far a forecast errs on the safe side.
#   growth: how much larger an unknown action is taken to become
#   typical: the share of the typical peak that an unknown action is given
#   most_room: but no more than this share of the room, since two watched actions may need each other
#   successor_mb: when an action ends, the tool starts the next, which has about this much by the time it is held
Caution = namedtuple("Caution", "growth typical most_room successor_mb")
_WATCHED = Caution(growth=_LARGER, typical=1, most_room=0.45, successor_mb=30)
# A wrong guess costs only the young compile that a core would otherwise have gone without.
_REDONE = Caution(growth=1, typical=0.8, most_room=1, successor_mb=0)


class Outlook:
    """Whether some actions fit while they run together and all others rest. So many as `least` always do."""

    def __init__(self, sample, profile, present_mb, least):
        # type: (Sample, Profile, float, int) -> None
        self._sample, self._profile, self._present_mb, self._least = sample, profile, present_mb, least
        self._forecasts = {}  # type: Dict[Tuple[int, float], Forecast]

    def may_go_on(self, group):
        # type: (List[Action]) -> bool
        return self._fits(group, overrun=0)

    def may_join(self, group, action):
        # type: (List[Action], Action) -> bool
        peak_mb = expected_peak_mb(self._profile.curves.get(action.unit), self._profile)
        is_cheap = action.can_redo and peak_mb < _CHEAP_SHARE * self._sample.room_mb
        return self._fits(group + [action], 0 if is_cheap else _OVERRUN)

    def idle_core_s(self, group, filler_mb):
        # type: (List[Action], float) -> float
        """The core time that goes unused while these run, if all other cores are given actions of that size."""
        forecasts = [self._forecast(action, 0)[:-1] + [(_FOREVER, filler_mb)] for action in group]
        room_mb = self._sample.room_mb - (self._sample.cores - len(group)) * filler_mb
        sums = _sums(forecasts)
        return (
            sum(max(0, mb - room_mb) * (end - start) for (start, mb), (end, dummy) in zip(sums, sums[1:])) / filler_mb
        )

    def _fits(self, group, overrun):
        # type: (List[Action], float) -> bool
        if not self._least < len(group) <= self._sample.cores:
            return len(group) <= self._least
        resting_mb = self._present_mb - sum(action.mb for action in group)
        sums = _sums([self._forecast(action, overrun) for action in group])
        return resting_mb + max(mb for dummy, mb in sums) <= self._sample.room_mb

    def _forecast(self, action, overrun):
        # type: (Action, float) -> Forecast
        if (action.id, overrun) not in self._forecasts:
            self._forecasts[action.id, overrun] = forecast(action, self._profile, overrun, self._sample.room_mb)
        return self._forecasts[action.id, overrun]


def forecast(action, profile, overrun, room_mb):
    # type: (Action, Profile, float, float) -> Forecast
    """If the action ran from now on. It stays at its last size for the share `overrun` of its usual time longer."""
    curve, caution = profile.curves.get(action.unit), _REDONE if action.can_redo else _WATCHED
    if curve and _follows(action, curve):
        # A slice that is higher than the one before is taken to rise evenly.
        sizes = [size for low, mb in zip([0] + curve.mb, curve.mb) for size in (min((low + mb) / 2, mb), mb)]
        ends = [curve.cpu_s * (index + 1) / len(sizes) - action.cpu_s for index in range(len(sizes))]
        ends[-1] = max(ends[-1], 0) + overrun * curve.cpu_s + _LEAST_LEFT_S
        steps = [(end, max(mb, action.mb)) for end, mb in zip(ends, sizes) if end > 0]
        return steps + [(_FOREVER, caution.successor_mb)]
    soon_mb = caution.growth * action.mb + _LOOKAHEAD_S * action.growth
    guess_mb = min(caution.typical * profile.typical_mb, caution.most_room * room_mb)
    return [(_FOREVER, max(soon_mb, expected_peak_mb(curve, profile) if curve else guess_mb))]


def is_closing(action, profile):
    # type: (Action, Profile) -> bool
    """It is about to end, and so to give all its memory back."""
    curve = profile.curves.get(action.unit)
    return bool(curve and _follows(action, curve) and action.cpu_s > _CLOSING * curve.cpu_s)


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


def _follows(action, curve):
    # type: (Action, Curve) -> bool
    return bool(curve.complete and action.cpu_s < _SLOWER * curve.cpu_s and action.mb < _LARGER * max(curve.mb))


def _sums(forecasts):
    # type: (List[Forecast]) -> List[Tuple[float, float]]
    """Each time at which the total changes, with the total from then on."""
    changes = []  # type: List[Tuple[float, float]]
    for steps in forecasts:
        start, level = 0.0, 0.0
        for end, mb in steps:
            changes.append((start, mb - level))
            start, level = end, mb
    total, sums = 0.0, []
    for time, change in sorted(changes):
        total += change
        sums.append((time, total))
    return sums
