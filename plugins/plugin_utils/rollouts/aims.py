"""Which version each host is to run: the recipe's, the one that a rollback holds, or an earlier one. Pure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from ...module_utils.errors import FleetError
from ..planning.wording import some_of
from ..records import Problem
from .flock import Flock
from .going_back import to_the_named, undo
from .model import LATEST, Aim, Course, Request, Version, timestamp

_TO_END_A_HOLD = f"A changed recipe ends the hold, and so does -e rollback_to={LATEST}"


def aims_of(
    flocks: Sequence[Flock], request: Request, in_store: Callable[[Flock], list[Version]]
) -> dict[Flock, list[Aim]]:
    """`in_store` gives the versions that were built for such boards."""
    # Later than all that the hosts have seen, whatever this controller's clock says.
    seen = [
        datetime.fromisoformat(one.at).timestamp() + 1
        for flock in flocks
        for one in (*flock.courses, flock.last)
        if one
    ]
    request = replace(request, now=max([request.now, *map(timestamp, seen)]))
    named = [flock for flock in flocks if flock.recipe in (request.names or [flock.recipe])]
    if request.undoes or request.to:
        _require_names(flocks, request.names)
    if request.to == LATEST:
        aims = {flock: _to_the_latest(flock, request) for flock in named if flock.key}
    elif request.to:
        aims = to_the_named(named, request, in_store)
    else:
        aims = undo(named, request) if request.undoes else {}
    found = {flock: [aims[flock]] if flock in aims else _as_usual(flock, request) for flock in flocks}
    return {flock: [_unless_a_need_is_held(flock, aim, found) for aim in found[flock]] for flock in flocks}


def _unless_a_need_is_held(flock: Flock, aim: Aim, aims: dict[Flock, list[Aim]]) -> Aim:
    """A new result would bring what was rolled back, since it ships with what it needs."""
    if not (flock.needs and aim.course) or aim.is_former:
        return aim
    if any(flock.runs(host, aim.course.top) for host in flock.boards):
        return aim
    for need in (other for other in aims if other.recipe in flock.needs):
        if any(one.course and need.key in one.course.held and {*one.hosts} & {*aim.hosts} for one in aims[need]):
            cause = f"{flock.recipe} would be built against the {need.recipe} that a rollback holds back."
            remedy = f"Mend {need.recipe}, or take back the change to it. -e rollback_to={LATEST} ends the hold."
            return Aim(aim.hosts, problem=Problem(cause, remedy, "no_result"))
    return aim


def _require_names(flocks: Sequence[Flock], names: tuple[str, ...]) -> None:
    known = sorted({flock.recipe for flock in flocks})
    for name in (name for name in names if name not in known and known):
        raise FleetError(f"rollback_names: {name} is not installed.", f"The hosts have {some_of(known)}.")


def _as_usual(flock: Flock, request: Request) -> list[Aim]:
    if request.undoes:
        return [Aim(tuple(flock.boards))]
    followers: dict[Course | None, tuple[str, ...]] = {}
    for host in flock.boards:
        course = flock.course_of(host)
        # The lock file takes a branch back along with the hosts, and its next update may find the same commit again.
        waits = course and course.held and flock.follows_a_ref and flock.key == course.top.key
        hold = course if course and (flock.key in course.held or waits) else None
        followers[hold] = (*followers.get(hold, ()), host)
    aims = [
        Aim(hosts, hold, is_former=True, is_asked_for=True, note=f"The rollback of {hold.at} holds. {_TO_END_A_HOLD}")
        for hold, hosts in followers.items()
        if hold
    ]
    if free := followers.get(None):
        aims.append(_to_the_recipe(flock, free, replace(request, only=free) if aims else request))
    return aims


def _to_the_recipe(flock: Flock, hosts: tuple[str, ...], request: Request) -> Aim:
    wanted, followed = Version(key=flock.answer), list(filter(None, map(flock.course_of, hosts)))
    last = max(followed, key=lambda course: course.at) if followed else None if flock.courses else flock.last
    is_under_way = last and last.top.stands_for(wanted) and all(course.kind != "rollback" for course in followed)
    course = last if is_under_way else Course(request.now, "rollout", flock.trail_to(wanted), only=request.only)
    return Aim(hosts, course)


def _to_the_latest(flock: Flock, request: Request) -> Aim:
    """A recipe that has changed since the rollback is an upgrade like any other."""
    was_held = any(flock.key in course.held for course in flock.courses)
    return replace(_to_the_recipe(flock, tuple(flock.boards), request), is_asked_for=was_held)
