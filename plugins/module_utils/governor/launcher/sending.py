"""Which waiting compiles go to helpers, and which are taken back. Pure."""

from __future__ import absolute_import, division, print_function

MYPY = False
if MYPY:
    from typing import Iterator, List, Tuple  # noqa: F401

    from ...together.helpers import Helper  # noqa: F401
    from .desk import Turn  # noqa: F401

_LEAST_PATIENCE_S = 60


def to_send(waiting, away, helpers):
    # type: (List[Turn], List[Turn], List[Helper]) -> Iterator[Tuple[Turn, Helper]]
    """While there is plenty, each gets one more than it can run, which is preprocessed and sent meanwhile."""
    queue = sorted((turn for turn in waiting if turn.compiler), key=lambda turn: turn.waiter.since)
    taken = {helper: sum(turn.helper is helper for turn in away) for helper in helpers if helper.room}
    for spare in (0, 1):
        for helper in sorted(taken, key=lambda helper: taken[helper]):
            for turn in [turn for turn in queue if turn.compiler in helper.compilers]:
                if taken[helper] >= helper.room + spare or (spare and len(queue) <= sum(taken.values())):
                    break
                taken[helper] += 1
                queue.remove(turn)
                yield turn, helper


def in_hand(away):
    # type: (List[Turn]) -> List[Turn]
    """Those that a helper has not begun, as far as its room tells. The latest comes first."""
    latest = sorted(away, key=lambda turn: -turn.began_at)
    return [
        turn
        for at, turn in enumerate(latest)
        if turn.helper and sum(one.helper is turn.helper for one in latest[at:]) > turn.helper.room
    ]


def to_take_back(away, idle_s, longest_s):
    # type: (List[Turn], float, float) -> List[Turn]
    """Those of a lost helper. And all, once the builder has stood idle for longer than any compile has taken."""
    is_too_slow = idle_s > max(_LEAST_PATIENCE_S, longest_s)
    return [turn for turn in away if is_too_slow or not (turn.helper and turn.helper.room)]
