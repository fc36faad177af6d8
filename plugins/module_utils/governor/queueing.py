"""Which of the actions that wait in their launchers start next. Pure."""

from __future__ import absolute_import, division, print_function

from .forecast import expected_peak_mb, plain_peak_mb
from .model import newborn

MYPY = False
if MYPY:
    from typing import List, Tuple  # noqa: F401

    from .forecast import Outlook  # noqa: F401
    from .model import Action, Sample, Waiter  # noqa: F401
    from .profile import Profile  # noqa: F401

# A decision tries no more than about this many, spread over all sizes.
_MOST_TRIED = 16


def choose_starts(sample, profile, running, outlook, errands, patience_s):
    # type: (Sample, Profile, List[Action], Outlook, int, float) -> List[Action]
    """The largest that fit, so that small ones are left to fill the gaps. So many `errands` need no core."""
    unknown = [one for one in sample.waiting if not one.can_redo and one.unit not in profile.curves]
    started = [_as_action(one, sample, profile) for one in sorted(unknown, key=_asked)[: max(0, errands)]]
    if len(running) >= sample.cores or len(started) == len(sample.waiting):
        return started

    taken, group = {action.id for action in started}, list(running)
    queue = sorted((one for one in sample.waiting if one.id not in taken), key=lambda one: _rank(one, profile))
    while queue and len(group) < sample.cores:
        for waiter in _spread(queue):
            action = _as_action(waiter, sample, profile)
            if outlook.may_join(group, action):
                break
            if waiter is queue[0] and sample.time - waiter.since > patience_s:
                return started + group[len(running) :]
        else:
            break
        group.append(action)
        queue.remove(waiter)
    return started + group[len(running) :]


def _asked(waiter):
    # type: (Waiter) -> Tuple[float, int]
    return waiter.since, waiter.id


def _rank(waiter, profile):
    # type: (Waiter, Profile) -> Tuple[bool, float, Tuple[float, int]]
    """What is no compile comes first, since compiles may be waiting for what it makes."""
    return waiter.can_redo, -expected_peak_mb(profile.curves.get(waiter.unit), profile), _asked(waiter)


def _spread(queue):
    # type: (List[Waiter]) -> List[Waiter]
    half = _MOST_TRIED // 2
    return queue[:half] + queue[: half - 1 : -max(1, len(queue) // half)][::-1]


def _as_action(waiter, sample, profile):
    # type: (Waiter, Sample, Profile) -> Action
    curve = profile.curves.get(waiter.unit)
    is_sparing = bool(waiter.can_spare and curve and plain_peak_mb(curve) > sample.room_mb and not sample.squeezed)
    return newborn(waiter.id, waiter.unit, waiter.can_redo, waiter.can_spare, is_sparing)
