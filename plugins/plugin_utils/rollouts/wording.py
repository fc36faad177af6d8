"""Versions and their history in words. Pure."""

from __future__ import annotations

from ..records import Problem
from .model import Goal, Installed, Version

NEW_BUILD = "a new build"


def change(board: Installed, goal: Goal) -> str:
    """Like "has 1.3+5a1c09be, would get 1.4+e07d2f11"."""
    has, copy = f"has {board.current or 'nothing'}", board.copy(board.current)
    if not goal.is_due:
        return f"{has}, and keeps it"
    if goal.version != board.current or not copy:
        left = f". A change to {copy.damage[0]} stays behind" if copy and copy.damage else ""
        return f"{has}, would get {coming(goal)}{left}"
    return f"{has}, would have {copy.damage[0]} repaired" if copy.damage else f"{has}, would finish its install"


def coming(goal: Goal) -> str:
    return goal.version or (goal.course.top.name if goal.course and goal.is_former else NEW_BUILD)


def halted(goal: Goal) -> Problem:
    """What may be done once an install has failed."""
    if goal.course and goal.course.kind == "rollback":
        remedy = (
            "Later runs try it again. Name another version with -e rollback_to=VERSION, or end the hold with `latest`."
        )
        return Problem(f"The rollback to {goal.course.top.name} has halted.", remedy, "halted")
    return Problem("The rollout has halted.", "Mend that and run this again, or undo it with rollback.yml.", "halted")


def origin(version: Version) -> str:
    facts = (("at", version.built_at), ("by", version.builder), ("from", version.source))
    told = " ".join(f"{word} {fact}" for word, fact in facts if fact)
    return f"{version.name}, built {told}" if told else version.name


def pruned(place: str, spare: list[str], left: dict[str, str], is_a_check: bool) -> str:
    """`left` says why each of the spare ones stays after all."""
    verb = "would be removed" if is_a_check else "was removed"
    lines = [f"{path} stays, since {left[path]}" if path in left else f"{path} {verb}" for path in spare]
    return "\n  ".join([f"{place}:", *(lines or ["There is no old version to remove"])])
