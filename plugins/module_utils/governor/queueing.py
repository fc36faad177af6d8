"""Which of the actions that wait in their launchers start next. Pure."""

from __future__ import absolute_import, division, print_function

from .forecast import expected_cpu_s, expected_peak_mb, plain_peak_mb
from .model import newborn

MYPY = False
if MYPY:
    from typing import List, Optional, Tuple  # noqa: F401

    from .forecast import Outlook  # noqa: F401
    from .model import Action, Sample, Waiter  # noqa: F401
    from .profile import Profile  # noqa: F401

# A decision tries no more than about this many, spread over all sizes.
_MOST_TRIED = 16
# An action is put off if beside those that run it would idle more core time than this share of its own.
_TOLERATED_IDLING = 0.1
# A typical small action is this far down the queue.
_FILLERS_PLACE = 0.7
# A waiter costs nothing, and the queue is long, so it may be overtaken for longer than a held action.
_PATIENCE = 4


def choose_starts(sample, profile, running, outlook, errands, patience_s):
    # type: (Sample, Profile, List[Action], Outlook, int, float) -> List[Action]
    """The largest that fit, so that small ones are left to fill the gaps. So many `errands` need no core."""
    unknown = [one for one in sample.waiting if not one.can_redo and one.unit not in profile.curves]
    started = [_as_action(one, sample, profile) for one in sorted(unknown, key=_asked)[: max(0, errands)]]
    if len(running) >= sample.cores or len(started) == len(sample.waiting):
        return started

    taken, group = {action.id for action in started}, list(running)
    queue = sorted((one for one in sample.waiting if one.id not in taken), key=lambda one: _rank(one, profile))
    filler_mb = expected_peak_mb(profile.curves.get(queue[int(len(queue) * _FILLERS_PLACE)].unit), profile)
    while queue and len(group) < sample.cores:
        is_overdue = sample.time - queue[0].since > _PATIENCE * patience_s
        tried = [_as_action(waiter, sample, profile) for waiter in (queue[:1] if is_overdue else _spread(queue))]
        chosen = _best_beside(group, tried, outlook, profile, filler_mb)
        if not chosen:
            break
        group.append(chosen)
        queue = [waiter for waiter in queue if waiter.id != chosen.id]
    return started + group[len(running) :]


def _best_beside(group, tried, outlook, profile, filler_mb):
    # type: (List[Action], List[Action], Outlook, Profile, float) -> Optional[Action]
    """Two big ones that just fit together would leave no room for the other cores. Then the smallest goes instead."""
    smallest, idle_s = None, outlook.idle_core_s(group, filler_mb)
    for action in tried:
        if outlook.may_join(group, action):
            added_s = (
                outlook.idle_core_s(group + [action], filler_mb) - idle_s - outlook.idle_core_s([action], filler_mb)
            )
            if added_s <= _TOLERATED_IDLING * expected_cpu_s(action, profile):
                return action
            smallest = action
    return smallest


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
