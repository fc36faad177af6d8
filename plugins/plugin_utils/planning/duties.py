"""What each host does for its group: at the start of a run, and in each round of building. Pure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..inventory.settings import Settings
from ..store import lock as locks
from ..store.store import Manifest
from .groups import Group, Member, Plan, form_groups, shares, why_apart
from .wording import problem_lines, some_of


@dataclass(frozen=True)
class Holdings:
    """What the controller has. Keys are the groups' names."""

    manifests: Mapping[str, Manifest] = field(default_factory=dict)
    damage: Mapping[str, dict[str, str]] = field(default_factory=dict)
    lock: locks.Lock = field(default_factory=dict)


def team_of(group: Group, settings: Settings) -> list[Member]:
    """The builder, then its helpers."""
    return group.candidates()[: None if settings.together else 1]


def verdicts(
    groups: list[Group], plans: Mapping[str, Plan], held: Holdings, settings: Settings, goal: str
) -> dict[str, Any]:
    """For each host, the plan's `lines` and `problems` as they stand once the work is shared out.

    The goal is `build`, `install` (from the store alone) or `mirror` (whatever the store has).
    """
    result: dict[str, dict[str, Any]] = {
        host: {"builds": False, "notes": [], "problems": list(plan["install_problems"])} for host, plan in plans.items()
    }
    for group in groups:
        team = [] if group.name in held.manifests or goal == "install" else team_of(group, settings)
        for member in group.members:
            verdict = result[member.host]
            verdict["builds"] |= member in team
            verdict["problems"] += _problems(group, member, team, held, goal)
            verdict["notes"].append(f"Group {group.name}: {_duty(group, member, team, held)}")
            if drift := "; ".join(locks.drift(held.lock, group, member.host, held.manifests.get(group.name))):
                verdict["notes"].append(f"  Drift from the lock: {drift}")
                verdict["problems"] += [] if settings.lock_update else [_drift_problem(group, drift)]
    return {host: _worded(plans[host], verdict) for host, verdict in result.items()}


def fit_groups(plans: Mapping[str, Plan]) -> list[Group]:
    """Of the hosts that can at least install."""
    return list(form_groups({host: plan for host, plan in plans.items() if not plan["install_problems"]}, {}).values())


def overview(groups: list[Group], held: Holdings, settings: Settings) -> list[str]:
    lines = []
    for group in groups:
        team = team_of(group, settings)
        origin = "in the store" if group.name in held.manifests else f"built by {_names(team) or 'nobody'}"
        lines.append(f"{group.name}, {origin}, for {_names(group.members)}")
        lines += [f"  {reason}"] if (reason := why_apart(group, groups)) else []
    return lines


def round_of(groups: list[Group], held: Holdings, settings: Settings) -> dict[str, dict[str, Any]]:
    """Each host's `duty` now: `build`, `help`, `wait`, `install`, or `none` with the `failure` of its group."""
    duties: dict[str, dict[str, Any]] = {}
    for group in groups:
        team = [] if group.name in held.manifests else team_of(group, settings)
        rest = {"duty": "install" if group.name in held.manifests else "wait" if team else "none"}
        if rest["duty"] == "none":
            rest["failure"] = _failure(group)
        duties.update({member.host: rest for member in group.members})
        pins = [] if settings.lock_update else held.lock.get(group.name, {}).get("packages", [])
        for member in team:
            share = shares(team)[member.host] if len(team) > 1 else {}
            duties[member.host] = {"duty": "build" if member is team[0] else "help", "share": share, "pins": pins}
    return duties


def _problems(group: Group, member: Member, team: list[Member], held: Holdings, goal: str) -> list[dict[str, str]]:
    if group.name in held.damage:
        return [held.damage[group.name]]
    if group.name in held.manifests:
        return []
    if goal == "install":
        return [{"cause": f"The store has no {group.name}.", "remedy": "Run build.yml, or check build_store."}]
    if member.may_build and (member.plan["member"]["builder"] or not team):
        return list(member.plan["problems"])
    if team:
        return []
    cause = f"No host of the group {group.name} may and can build it."
    return [{"cause": cause, "remedy": "Mend the problems of one that may, or remove build_builder=no from one."}]


def _duty(group: Group, member: Member, team: list[Member], held: Holdings) -> str:
    if group.name in held.manifests:
        return "this host installs it from the store"
    if member in team:
        return f"this host {'builds it' if member is team[0] else f'helps {team[0].host} to build it'}"
    unfit = f". It could not build: {member.plan['problems'][0]['cause']}" if member.plan["problems"] else ""
    return f"this host installs what {team[0].host} builds{unfit}" if team else "nobody builds it"


def _drift_problem(group: Group, drift: str) -> dict[str, str]:
    return {
        "cause": f"{group.recipe} differs from the lock file: {drift}.",
        "remedy": "Undo that change, or accept it with -e build_lock_update=yes.",
    }


def _worded(plan: Plan, verdict: dict[str, Any]) -> dict[str, Any]:
    # A host that cannot even install is in no group, and hears of all its problems at once.
    listed = plan["problems"] if plan["install_problems"] else []
    problems = list({problem["cause"]: problem for problem in reversed([*listed, *verdict["problems"]])}.values())[::-1]
    lines = plan["lines"] if verdict["builds"] or problems else plan["install_lines"]
    return {"lines": lines + verdict["notes"], "problems": problems, "problem_lines": problem_lines(problems)}


def _failure(group: Group) -> str:
    failures = [(member.host, failure) for member in group.members for failure in member.failures]
    told = [f"{host} failed to {failure.stage} {group.recipe}: {failure.message}" for host, failure in failures]
    return "\n".join(dict.fromkeys(told)) or f"Every host that could build {group.recipe} was lost."


def _names(members: list[Member]) -> str:
    return some_of([member.host for member in members])
