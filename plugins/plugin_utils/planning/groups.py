"""Hosts with one build key are a group, and one of them builds. Pure."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..store.store import entry_name
from .key import Parts, differences

Plan = Mapping[str, Any]

# RAM for one compile of middling size.
_MB_PER_JOB = 1000
_MOST_INTERRUPTIONS = 3
_OF_THE_HOST = ("disk_full",)


@dataclass(frozen=True)
class Failure:
    """How one host's try at a build ended."""

    stage: str
    message: str
    kind: str = "unknown"
    interrupted: bool = False

    @property
    def would_recur(self) -> bool:
        """On every other host of the group, which need not spend hours to find that out."""
        return self.stage != "prepare" and not self.interrupted and self.kind not in _OF_THE_HOST


@dataclass(frozen=True)
class Member:
    host: str
    plan: Plan
    failures: tuple[Failure, ...] = ()

    @property
    def may_build(self) -> bool:
        return self.plan["member"]["builder"] is not False

    @property
    def can_build(self) -> bool:
        resumable = all(one.interrupted for one in self.failures) and len(self.failures) < _MOST_INTERRUPTIONS
        return self.may_build and not self.plan["problems"] and resumable

    def installs(self, key: str) -> bool:
        return any(build["key"] == key and build["installs"] for build in self.plan["builds"])

    @property
    def jobs(self) -> int:
        facts = self.plan["member"]
        return int(max(1, min(facts["cores"], round(facts["memory_mb"] / _MB_PER_JOB))))


@dataclass
class Group:
    recipe: str
    key: str
    parts: Parts
    members: list[Member] = field(default_factory=list)

    @property
    def name(self) -> str:
        return entry_name(self.recipe, self.key)

    def candidates(self) -> list[Member]:
        """The best first; among equals, the inventory's order. Nobody, after a failure that would recur."""
        if any(failure.would_recur for member in self.members for failure in member.failures):
            return []
        return sorted((member for member in self.members if member.can_build), key=self._rank, reverse=True)

    def _rank(self, member: Member) -> tuple[Any, ...]:
        facts = member.plan["member"]
        work = facts["work"].get(self.recipe)
        has_begun = bool(member.failures or (work and work["key"] in (None, self.key)))
        # A rerun with other settings must meet the running build, and be refused there.
        is_running = bool(work and work["running"])
        return is_running, bool(facts["builder"]), has_begun, member.jobs, facts["memory_mb"]


def form_groups(plans: Mapping[str, Plan], failures: Mapping[str, Iterable[Mapping[str, Any]]]) -> dict[str, Group]:
    """By key. `failures` has each host's, with the `key` that each belongs to."""
    groups: dict[str, Group] = {}
    for host, plan in plans.items():
        for build in plan["builds"]:
            key = build["key"]
            own = [Failure(**one["failure"]) for one in failures.get(host, []) if one["key"] == key]
            group = groups.setdefault(key, Group(build["name"], key, build["key_parts"]))
            group.members.append(Member(host, plan, tuple(own)))
    return groups


def shares(team: list[Member]) -> dict[str, dict[str, Any]]:
    """Compiles are dealt out like cards, to as many `seats` as each host runs jobs."""
    seats = [member.host for turn in range(max(one.jobs for one in team)) for member in team if turn < member.jobs]
    return {
        member.host: {"seats": [at for at, host in enumerate(seats) if host == member.host], "of": len(seats)}
        for member in team
    }


def why_apart(group: Group, groups: Iterable[Group]) -> str:
    """Against the first group of the same recipe, or else the first of all."""
    groups = list(groups)
    hosts = {member.host for member in group.members}
    earlier = [one for one in groups[: groups.index(group)] if one.members[0].host not in hosts]
    other = next((one for one in earlier if one.recipe == group.recipe), None)
    if other is None:
        return f"Apart from {earlier[0].members[0].host}, which builds {earlier[0].recipe}" if earlier else ""
    return f"Apart from {other.members[0].host}: {'; '.join(differences(group.parts, other.parts))}"
