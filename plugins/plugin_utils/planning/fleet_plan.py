"""From each host's plan to the fleet's: the groups, who builds for each, and who is refused. Pure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ..inventory.settings import Settings
from ..records import Problem
from ..store import lock as locks
from ..store.lookup import Holding
from .groups import Group, Member
from .key import differences
from .model import Build, HostPlan, Identity
from .wording import as_one, some_of

# RAM for one compile of middling size.
_MB_PER_JOB = 1000


@dataclass(frozen=True)
class Absentee:
    """A host with build_builder=yes that is not in the run."""

    host: str
    recipes: tuple[str, ...]
    is_left_out: bool


@dataclass
class FleetPlanner:
    plans: Mapping[str, HostPlan]
    # It is also told whether a host that could build has begun to, and whether any could.
    look_up: Callable[[Identity, bool, bool], Holding]
    settings: Settings
    lock: locks.Lock = field(default_factory=dict)
    # Whether the run may build, or has only the store.
    builds: bool = True
    absentees: tuple[Absentee, ...] = ()

    def __post_init__(self) -> None:
        self.overview: list[str] = []
        self._identities: list[tuple[Identity, Group]] = []
        self._builders: set[str] = set()
        self._notes: dict[str, list[str]] = {host: [] for host in self.plans}
        # A host that cannot even install is in no group, and hears of all its problems at once.
        self._problems = {host: list(self._of_a_misfit(plan)) for host, plan in self.plans.items()}
        groups = [self._judge(identity, builds) for identity, builds in self._by_key()]
        self.refusals = {host: as_one(dict.fromkeys(found)) for host, found in self._problems.items() if found}
        kept = [replace(one, members=tuple(m for m in one.members if m.host not in self.refusals)) for one in groups]
        self.groups = tuple(group for group in kept if group.members)
        hosts = {group.name: {member.host for member in group.members} for group in groups}
        self.names = {host: [name for name in hosts if host in hosts[name]] for host in self.plans}

    def lines(self, host: str) -> tuple[str, ...]:
        plan = self.plans[host]
        is_about_building = host in self._builders or (host in self.refusals and plan.wish is not False and self.builds)
        return (*(plan.lines if is_about_building else plan.install_lines), *self._notes[host])

    def _of_a_misfit(self, plan: HostPlan) -> tuple[Problem, ...]:
        may_build = plan.wish is not False and self.builds
        return (*plan.problems * may_build, *plan.install_problems) if plan.install_problems else ()

    def _by_key(self) -> list[tuple[Identity, dict[str, Build]]]:
        builds = [(host, one) for host, plan in self.plans.items() if not plan.install_problems for one in plan.builds]
        certain = {one.identity.likeness: one.identity for host, one in reversed(builds) if one.identity.is_certain}
        found: dict[str, tuple[Identity, dict[str, Build]]] = {}
        for host, build in builds:
            own = build.identity
            identity = own if own.is_certain else certain.get(own.likeness, own)
            found.setdefault(identity.key, (identity, {}))[1][host] = build
        return list(found.values())

    def _judge(self, identity: Identity, builds: dict[str, Build]) -> Group:
        members = tuple(self._member(host, build) for host, build in builds.items())
        able = [member for member in members if member.can_build and self.builds]
        holding = self.look_up(identity, any(member.work != "none" for member in able), bool(able))
        size = self.settings.batch_size(len(members))
        group = Group(holding.name, identity.name, holding.entry, holding.manifest is not None, members, size)
        drifts = {member.host: self._drift(identity, holding, member.host) for member in members}
        allowed = [one for one in group.candidates if self.settings.lock_update or not drifts[one.host]]
        team = [] if group.is_stored else (allowed or group.candidates)[: None if self.settings.together else 1]
        team = team if self.builds else [member for member in team[:1] if member.work == "ready"]
        self._builders.update(member.host for member in team)
        for member in members:
            self._problems[member.host] += [holding.damage] if holding.damage else self._obstacles(group, member, team)
            self._notes[member.host].append(f"Group {group.name}: {self._duty(group, member, team)}")
            self._tell_drift(identity, drifts[member.host], member.host)
        origin = "in the store" if group.is_stored else f"built by {_names(team) or 'nobody'}"
        self.overview.append(f"{group.name}, {origin}, for {_names(list(members))}")
        remarks = [self._why_apart(identity, group), holding.note, *self._of_absentees(group, builds, team)]
        self.overview += [f"  {remark}" for remark in remarks if remark]
        self._identities.append((identity, group))
        return group

    def _member(self, host: str, build: Build) -> Member:
        plan = self.plans[host]
        return Member(
            host=host,
            position=plan.builds.index(build),
            jobs=max(1, min(plan.cores, round(plan.memory_mb / _MB_PER_JOB))),
            memory_mb=plan.memory_mb,
            is_named=bool(plan.wish),
            can_build=plan.wish is not False and not plan.problems,
            work=build.work,
            job_tasks=build.job_needs.tasks,
            install_tasks=build.install_needs.tasks if build.install else (),
        )

    def _obstacles(self, group: Group, member: Member, team: list[Member]) -> list[Problem]:
        plan = self.plans[member.host]
        if group.is_stored or (team and not self.builds):
            return []
        if not self.builds:
            return [Problem(f"The store has no {group.name}.", "Run build.yml, or check build_store.")]
        if team and team[0].work == "busy":
            cause = f"{team[0].host} is running a build of {group.recipe} with other settings."
            return [Problem(cause, "Let it finish, or end it with stop.yml, then run this again.")]
        if plan.wish or (plan.wish is None and not team):
            return list(plan.problems)
        cause = f"No host of the group {group.name} may and can build it."
        remedy = "Add its builder to the run, mend that one's problems, or remove build_builder=no from a host."
        return [] if team else [Problem(cause, remedy)]

    def _duty(self, group: Group, member: Member, team: list[Member]) -> str:
        plan = self.plans[member.host]
        if group.is_stored:
            return "this host installs it from the store"
        if member in team:
            return f"this host {'builds it' if member is team[0] else f'helps {team[0].host} to build it'}"
        unfit = f". It could not build: {plan.problems[0].cause}" if plan.problems and plan.wish is not False else ""
        return f"this host installs what {team[0].host} builds{unfit}" if team else "nobody builds it"

    def _drift(self, identity: Identity, holding: Holding, host: str) -> str:
        others = {build.identity.name for build in self.plans[host].builds} - {identity.name}
        return "; ".join(locks.drift(self.lock, identity, holding, host, others))

    def _tell_drift(self, identity: Identity, drift: str, host: str) -> None:
        if drift:
            self._notes[host].append(f"  Drift from the lock: {drift}")
            remedy = "Undo that change, or accept it with -e build_lock_update=yes."
            problem = Problem(f"{identity.name} differs from the lock file: {drift}.", remedy, "drift")
            self._problems[host] += [] if self.settings.lock_update else [problem]

    def _of_absentees(self, group: Group, builds: dict[str, Build], team: list[Member]) -> list[str]:
        """Without a survey of it, nothing tells whether it would be in this group."""
        if group.is_stored or not self.builds or any(one.is_named or one.work == "ready" for one in team):
            return []
        names = {name for build in builds.values() for name in build.references}
        absent = [one for one in self.absentees if names.intersection(one.recipes)]
        for one in [one for one in absent if one.is_left_out][:1]:
            cause = f"{one.host} is named to build {group.recipe}, but --limit leaves it out."
            problem = Problem(cause, f"Add {one.host} to --limit, or pass -e build_builder=yes to build here.")
            for member in group.members:
                self._problems[member.host] = [problem]
        return [
            f"{one.host} is named to build it, but {'is left out' if one.is_left_out else 'has dropped out'}"
            for one in absent
        ]

    def _why_apart(self, identity: Identity, group: Group) -> str:
        """Against the first group of the same recipe, or else the first of all."""
        hosts = {member.host for member in group.members}
        earlier = [(other, one.members[0].host) for other, one in self._identities if one.members[0].host not in hosts]
        for other, host in earlier:
            if other.name == identity.name:
                return f"Apart from {host}: {'; '.join(differences(identity.parts, other.parts))}"
        return f"Apart from {earlier[0][1]}, which builds {earlier[0][0].name}" if earlier else ""


def _names(members: list[Member]) -> str:
    return some_of([member.host for member in members])
