"""Which version each host is to run: the recipe's, the one that a rollback holds, or an earlier one. Pure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ...module_utils.errors import FleetError
from ..planning.wording import some_of
from ..records import Problem
from .flock import Flock
from .model import Course, Version, timestamp

LATEST = "latest"
_TO_END_A_HOLD = f"A changed recipe ends the hold, and so does -e rollback_to={LATEST}"


@dataclass(frozen=True)
class Request:
    now: str
    # Whether the playbook is rollback.yml.
    undoes: bool = False
    # rollback_to and rollback_names.
    to: str = ""
    names: tuple[str, ...] = ()
    # The hosts of a run with --limit.
    only: tuple[str, ...] = ()
    # The hosts that were invited and could not be read.
    dropouts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Aim:
    """Without a course, these hosts are left as they are."""

    hosts: tuple[str, ...]
    course: Course | None = None
    is_former: bool = False
    # Whether no other build of the same key will do.
    is_exact: bool = False
    # Whether the user has asked for it, and so needs no consent to change the lock file.
    is_asked_for: bool = False
    note: str = ""
    problem: Problem | None = None


def aims_of(
    flocks: Sequence[Flock], request: Request, in_store: Callable[[Flock], list[Version]]
) -> dict[Flock, list[Aim]]:
    """`in_store` gives the versions that were built for such boards."""
    # Later than all that the hosts have seen, whatever this controller's clock says.
    seen = [datetime.fromisoformat(flock.last.at).timestamp() + 1 for flock in flocks if flock.last]
    request = replace(request, now=max([request.now, *map(timestamp, seen)]))
    named = [flock for flock in flocks if flock.recipe in (request.names or [flock.recipe])]
    if request.undoes or request.to:
        _require_names(flocks, request.names)
    if request.to == LATEST:
        aims = {flock: _to_the_recipe(flock, tuple(flock.boards), request, True) for flock in named if flock.key}
    elif request.to:
        aims = _to_the_named(named, request, in_store)
    else:
        aims = {flock: _back(flock, named, request) for flock in named if request.undoes and flock.last}
    return {flock: [aims[flock]] if flock in aims else _as_usual(flock, request) for flock in flocks}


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
        hold = course if course and flock.key in course.held else None
        followers[hold] = (*followers.get(hold, ()), host)
    aims = [
        Aim(hosts, hold, is_former=True, is_asked_for=True, note=f"The rollback of {hold.at} holds. {_TO_END_A_HOLD}")
        for hold, hosts in followers.items()
        if hold
    ]
    if free := followers.get(None):
        aims.append(_to_the_recipe(flock, free, replace(request, only=free) if aims else request, False))
    return aims


def _to_the_recipe(flock: Flock, hosts: tuple[str, ...], request: Request, is_asked_for: bool) -> Aim:
    wanted, followed = Version(key=flock.answer), list(filter(None, map(flock.course_of, hosts)))
    last = max(followed, key=lambda course: course.at) if followed else None if flock.courses else flock.last
    is_under_way = last and last.top.stands_for(wanted) and all(course.kind != "rollback" for course in followed)
    course = last if is_under_way else Course(request.now, "rollout", flock.trail_to(wanted), only=request.only)
    return Aim(hosts, course, is_asked_for=is_asked_for)


def _back(flock: Flock, flocks: Sequence[Flock], request: Request) -> Aim:
    last, hosts = flock.last, tuple(flock.boards)
    assert last
    if later := [other for other in flocks if _comes_first(other, flock)]:
        if all(other.recipe == flock.recipe for other in later) and not last.top.stands_for(Version(key=flock.answer)):
            return _rollback(flock, last.trail, request, "The last rollout never came here, and is held back")
        note = f"It is left alone, since {later[0].recipe} on {some_of(list(later[0].boards))} has changed later"
        return Aim(hosts, note=f"{note}. Pick it with rollback_names or --limit")
    if last.kind == "rollback" and (behind := [*_yet_to_follow(flock, last), *request.dropouts]):
        note = f"This repeats the rollback of {last.at}, which may not have reached {some_of(behind)}"
        return _rollback(flock, last.trail, request, f"{note}. rollback_to goes further back all the same")
    if len(last.trail) < 2:
        others = sorted(
            {copy.version.name for board in flock.boards.values() for copy in board.copies} - {last.top.name}
        )
        remedy = "Name one with -e rollback_to=VERSION." + f" The hosts have {some_of(others)}." * bool(others)
        return Aim(
            hosts, problem=Problem(f"{flock.recipe} has no version before {last.top.name}.", remedy, "no_result")
        )
    return _rollback(flock, last.trail[:-1], request, f"This undoes {last.top.name}")


def _comes_first(other: Flock, flock: Flock) -> bool:
    """Whether the rollout to undo is the other's. Groups of one recipe that made the same change go back together."""
    if not (other.last and flock.last and other.last.at > flock.last.at):
        return False
    sources = [[version.source for version in course.trail[-2:]] for course in (other.last, flock.last)]
    is_the_same_change = sources[0] == sources[1] and len(set(sources[0])) == 2 and other.last.kind == flock.last.kind
    are_siblings = other.recipe == flock.recipe and other.key and flock.key and other.last.kind != "found"
    return bool(set(other.boards).intersection(flock.boards) or (are_siblings and not is_the_same_change))


def _yet_to_follow(flock: Flock, course: Course) -> list[str]:
    """Nothing tells a new host from one that a killed controller did not reach, so that counts too."""
    return [
        host
        for host, board in flock.boards.items()
        for own in [board.course and replace(board.course, at=course.at, only=course.only)]
        if own != course or board.awaits_tasks or not flock.runs(host, course.top)
    ]


def _rollback(flock: Flock, trail: tuple[Version, ...], request: Request, note: str) -> Aim:
    last = flock.last
    undone = () if not last else last.held if last.kind == "rollback" else (last.top.key,)
    held = tuple(sorted({flock.key, *undone} - {"", trail[-1].key}))
    course = Course(request.now, "rollback", trail, held, request.only)
    is_known = last is not None and replace(last, at=course.at) == course
    is_former = not trail[-1].stands_for(Version(key=flock.answer))
    return Aim(tuple(flock.boards), last if is_known else course, is_former, is_asked_for=True, note=note)


def _to_the_named(
    flocks: Sequence[Flock], request: Request, in_store: Callable[[Flock], list[Version]]
) -> dict[Flock, Aim]:
    """By a version's whole name, or by either half of it."""
    choices = {flock: _choices(flock, in_store(flock)) for flock in flocks}
    matches = {
        flock: [one for one in choices[flock] if request.to in (one.name, *one.name.split("+"))] for flock in flocks
    }
    recipes = sorted({flock.recipe for flock in flocks if matches[flock]})
    if flocks and not recipes:
        names = list(dict.fromkeys(one.name for some in choices.values() for one in some))
        cause = f"rollback_to: neither the store nor a host has a version '{request.to}' for these hosts."
        raise FleetError(cause, f"Use {LATEST}, or one of: {', '.join(names) or 'none'}.")
    if len(recipes) > 1:
        raise FleetError(f"rollback_to: {some_of(recipes)} each have a '{request.to}'.", "Pick with rollback_names.")
    # A whole name belongs to one group, and a label to all groups of a recipe.
    is_a_label = any(one.name.partition("+")[0] == request.to != one.name for some in matches.values() for one in some)
    return {
        flock: _to_one_of(flock, matches[flock], choices[flock], request)
        for flock in flocks
        if matches[flock] or (is_a_label and flock.recipe in recipes)
    }


def _choices(flock: Flock, stored: list[Version]) -> list[Version]:
    names = [copy.version.name for board in flock.boards.values() for copy in board.copies]
    found = {version.name: version for version in (*map(flock.version, names), *stored)}
    return sorted(found.values(), key=lambda version: version.built_at, reverse=True)


def _to_one_of(flock: Flock, matches: list[Version], choices: list[Version], request: Request) -> Aim:
    if len(matches) != 1:
        cause = f"rollback_to: {flock.recipe} has {len(matches) or 'no'} versions '{request.to}' for this group."
        remedy = f"Use one of: {', '.join(one.name for one in matches or choices) or LATEST}."
        return Aim(tuple(flock.boards), problem=Problem(cause, remedy, "no_result"))
    (version,), trail = matches, flock.last.trail if flock.last else ()
    ends = [at for at, one in enumerate(trail) if one.stands_for(version)]
    before = trail[: ends[-1]] if ends else flock.trail_to(version)[:-1]
    return replace(_rollback(flock, (*before, version), request, f"rollback_to names {version.name}"), is_exact=True)
