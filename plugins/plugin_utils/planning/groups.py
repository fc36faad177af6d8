"""The fleet's plan: hosts with one build key are a group, and one of them builds. It holds no secret."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from ..records import Problem
from ..rollouts.model import Goal
from .orders import Share

STAGES = ("prepare", "build", "collect", "install")
# These playbooks run a job for each group, whatever the store has, and install nothing.
WITHOUT_A_RESULT = ("mirror", "rehearse")
# A job with other settings must be met, so that this one is refused.
_WORK_THAT_COUNTS_MOST = {"ready": 2, "busy": 1}


@dataclass(frozen=True)
class Member:
    host: str
    # The recipe's place in the host's list.
    position: int = 0
    # How many compiles it can run at once.
    jobs: int = 1
    memory_mb: int = 0
    is_named: bool = False
    can_build: bool = True
    work: str = "none"
    job_tasks: tuple[str, ...] = ()
    install_tasks: tuple[str, ...] = ()
    goal: Goal = Goal()
    # The interpreter of its wheels.
    python: str = ""
    # The host as it would build through its build_on. That one has the `machine`, and there the folder of its `copy`.
    envoy: Member | None = None
    machine: str = ""
    copy: str = ""

    @property
    def rank(self) -> tuple[int, ...]:
        chosen = bool(self.machine), self.is_named, self.work != "none"
        return _WORK_THAT_COUNTS_MOST.get(self.work, 0), *chosen, self.jobs, self.memory_mb


@dataclass(frozen=True)
class Group:
    name: str
    recipe: str
    # Where a build's result is to be put on the controller.
    entry: str
    # Whether it needs no build, which may also be because its hosts have the result.
    is_stored: bool
    members: tuple[Member, ...]
    batch_size: int = 1

    def member(self, host: str) -> Member:
        return next(member for member in self.members if member.host == host)

    @property
    def candidates(self) -> list[Member]:
        """The best first; among equals, the inventory's order."""
        able = [one for member in self.members for one in (member.envoy, member) if one and one.can_build]
        return sorted(able, key=lambda one: one.rank, reverse=True)


@dataclass(frozen=True)
class Plan:
    groups: tuple[Group, ...] = ()
    # The hosts that go no further.
    refusals: dict[str, Problem] = field(default_factory=dict)
    stages: tuple[str, ...] = STAGES
    waits: bool = True
    together: bool = False
    check: bool = False
    # The host that must run the cache before any job starts.
    cache_host: str = ""
    cache_address: str = ""
    store: str = ""
    lock: str = ""
    # Each host's recipes, where the lock file may lose any other.
    recipes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Whether the lock file is expected to change.
    changes_lock: bool = False

    def group(self, name: str) -> Group:
        return next(group for group in self.groups if group.name == name)


def stages_for(playbook: str, tags: Collection[str], skipped: Collection[str]) -> tuple[str, ...]:
    """Those that change something, as far as the playbook has them and --tags picks them."""
    own = {"build": STAGES, "install": STAGES[3:], "rollback": STAGES[3:], "plan": ()}.get(playbook, STAGES[:3])
    return tuple(stage for stage in own if {stage, "all"}.intersection(tags) and stage not in skipped)


def shares(team: list[Member]) -> dict[str, Share]:
    """Each host gets as many turns in a round as it runs jobs. The first of the team is the builder."""
    turns = [member.host for turn in range(max(one.jobs for one in team)) for member in team if turn < member.jobs]
    dealt = {member.host: tuple(at for at, host in enumerate(turns) if host == member.host) for member in team}
    builder, *helpers = dealt
    found = {host: Share(dealt[host], len(turns), True, (host,)) for host in helpers}
    return {builder: Share(dealt[builder], len(turns), False, tuple(helpers)), **found}
