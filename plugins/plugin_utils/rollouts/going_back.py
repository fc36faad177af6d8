"""Where a rollback leads: to before the last rollout, or to the version that rollback_to names. Pure."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...module_utils.errors import FleetError
from ..planning.wording import some_of
from ..records import Problem
from .flock import Flock
from .model import LATEST, Aim, Course, Request, Version


def undo(flocks: Sequence[Flock], request: Request) -> dict[Flock, Aim]:
    lasts = {flock: flock.last for flock in flocks if flock.last}
    awaited = {flock: _yet_to_follow(flock, lasts, request) for flock in lasts}
    # An unfinished rollback stands for the rollout that it undoes.
    times = {flock: (awaited[flock] and last.undoes) or last.at for flock, last in lasts.items()}
    aims = {}
    for flock, last in lasts.items():
        later = [other for other in lasts if times[other] > times[flock] and _comes_first(other, flock, lasts)]
        if awaited[flock]:
            note = f"This repeats the rollback of {last.at}, which may not have reached {some_of(awaited[flock])}"
            aims[flock] = _rollback(flock, last.trail, request, f"{note}. rollback_to goes further back", last.undoes)
        elif later:
            aims[flock] = _left_alone(flock, last, later, request)
        elif last.trail[1:]:
            aims[flock] = _rollback(flock, last.trail[:-1], request, f"This undoes {last.top.name}", last.at)
    moving = {host for aim in aims.values() if aim.course for host in aim.hosts}
    return {flock: aims.get(flock) or _at_its_first(flock, last, moving) for flock, last in lasts.items()}


def _yet_to_follow(flock: Flock, lasts: dict[Flock, Course], request: Request) -> list[str]:
    """Nothing tells a new host from one that a killed controller did not reach, so that counts too."""
    last = lasts[flock]
    if last.kind != "rollback":
        return []
    own = [
        host
        for host, board in flock.boards.items()
        if not (board.course and (board.course.trail, board.course.held) == (last.trail, last.held))
        or board.awaits_tasks
        or not flock.runs(host, last.top)
    ]
    others = [
        host
        for other, course in lasts.items()
        for host in other.boards
        if (course.at == last.undoes and course.trail[1:])
        or (other.recipe == flock.recipe and other is not flock and course.at < last.at and not last.is_for(host))
    ]
    return list(dict.fromkeys([*own, *others, *request.dropouts]))


def _comes_first(other: Flock, flock: Flock, lasts: dict[Flock, Course]) -> bool:
    """Whether a later rollout of the other spares this one. Groups that made the same change go back together."""
    theirs, ours = lasts[other], lasts[flock]
    sources = [[version.source for version in course.trail[-2:]] for course in (theirs, ours)]
    is_the_same_change = sources[0] == sources[1] and len(set(sources[0])) == 2 and theirs.kind == ours.kind
    are_siblings = other.recipe == flock.recipe and other.key and flock.key and theirs.kind != "found"
    return bool(set(other.boards).intersection(flock.boards) or (are_siblings and not is_the_same_change))


def _left_alone(flock: Flock, last: Course, later: list[Flock], request: Request) -> Aim:
    are_siblings = all(other.recipe == flock.recipe for other in later)
    if are_siblings and not last.top.stands_for(Version(key=flock.answer)):
        return _rollback(flock, last.trail, request, "The last rollout never came here, and is held back")
    note = f"It is left alone, since {later[0].recipe} on {some_of(list(later[0].boards))} has changed later"
    return Aim(tuple(flock.boards), note=f"{note}. Pick it with {'--limit' if are_siblings else 'rollback_names'}")


def _at_its_first(flock: Flock, last: Course, moving: set[str]) -> Aim:
    """A recipe that came with the bad rollout of another does not stand in that one's way."""
    cause, hosts = f"{flock.recipe} has no version before {last.top.name}", tuple(flock.boards)
    if moving.intersection(hosts):
        return Aim(hosts, note=f"It is left alone, since {cause}")
    others = sorted({copy.version.name for board in flock.boards.values() for copy in board.copies} - {last.top.name})
    remedy = "rollback_to takes any version that the store or a host has." + f" They have {some_of(others)}." * bool(
        others
    )
    return Aim(hosts, problem=Problem(f"{cause}.", remedy, "no_result"))


def _rollback(flock: Flock, trail: tuple[Version, ...], request: Request, note: str, undoes: str = "") -> Aim:
    last = flock.last
    undone = () if not last else last.held if last.kind == "rollback" else (last.top.key,)
    held = tuple(sorted({flock.key, *undone} - {"", trail[-1].key}))
    course = Course(request.now, "rollback", trail, held, request.only, undoes)
    is_former = not trail[-1].stands_for(Version(key=flock.answer))
    return Aim(tuple(flock.boards), course, is_former, is_asked_for=True, note=note)


def to_the_named(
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
    aim = _rollback(flock, (*before, version), request, f"rollback_to names {version.name}")
    # With rollback_to in the inventory, every run comes here.
    is_known = flock.last and aim.course == replace(flock.last, at=request.now)
    return replace(aim, course=flock.last if is_known else aim.course, is_exact=True)
