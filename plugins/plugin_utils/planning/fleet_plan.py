"""From each host's plan to the fleet's: the groups, what each gets, who builds for it, and who is refused. Pure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..inventory.settings import Settings
from ..records import Problem
from ..report.outcome import Outcome
from ..rollouts import wording
from ..rollouts.aims import aims_of
from ..rollouts.model import Aim, Goal, Request, Version
from ..store import lock as locks
from ..store.memory import Courses
from ..store.shelf import Shelf
from ..store.store import entry_name
from .flocks import Kin, kin_of
from .groups import Group, Member
from .key import differences
from .model import Build, HostPlan, Identity
from .wording import as_one, some_of

# RAM for one compile of middling size.
_MB_PER_JOB = 1000
# What the recipe of today needs besides is no concern of an earlier version that a host has.
_TO_SWITCH = ("su", "install", "tfjs", "after_install")


@dataclass(frozen=True)
class Absentee:
    """A host with build_builder=yes that is not in the run."""

    host: str
    recipes: tuple[str, ...]
    is_left_out: bool


@dataclass
class FleetPlanner:
    plans: Mapping[str, HostPlan]
    shelf: Shelf
    settings: Settings
    request: Request
    lock: locks.Lock = field(default_factory=dict)
    recalled: Courses = field(default_factory=dict)
    # Whether the run may build, or has only the store.
    builds: bool = True
    absentees: tuple[Absentee, ...] = ()
    # Whether the hosts are to get anything.
    installs: bool = True

    def __post_init__(self) -> None:
        self.overview: list[str] = []
        # What the lock file would be told, were no host refused.
        self.expected: list[locks.Given] = []
        self._identities: list[tuple[Identity, Group]] = []
        self._builders: set[str] = set()
        self._envoys: set[str] = set()
        self._notes: dict[str, list[str]] = {host: [] for host in self.plans}
        self._news = {host: Outcome(installed=running(plan)) for host, plan in self.plans.items()}
        # A host that cannot even install is in no group, and hears of all its problems at once.
        self._problems = {host: list(self._of_a_misfit(plan)) for host, plan in self.plans.items()}
        kin = {one.flock: one for one in kin_of(self.plans, self.shelf, self.lock, self.recalled, self.builds)}
        aims = aims_of(list(kin), self.request, lambda flock: kin[flock].suitable())
        groups = [group for flock in kin for aim in aims[flock] if (group := self._judge(kin[flock], aim))]
        self.refusals = {host: as_one(dict.fromkeys(found)) for host, found in self._problems.items() if found}
        kept = [replace(one, members=tuple(m for m in one.members if m.host not in self.refusals)) for one in groups]
        self.groups = tuple(group for group in kept if group.members)

    def lines(self, host: str) -> tuple[str, ...]:
        plan = self.plans[host]
        if plan.elsewhere and host in self._envoys:
            return (*plan.elsewhere.lines, *self._notes[host])
        is_unfit = host in self.refusals and not self.outcome(host).is_passed_over
        is_about_building = host in self._builders or (is_unfit and plan.wish is not False and self.builds)
        return (*(plan.lines if is_about_building else plan.install_lines), *self._notes[host])

    def outcome(self, host: str) -> Outcome:
        kinds = {problem.kind for problem in self._problems[host]}
        plan = self.plans[host]
        lines = plan.elsewhere.lines if plan.elsewhere and host in self._envoys else plan.lines
        recipes = tuple(line for line in lines if line.startswith(("Recipe ", "  ")))
        return replace(
            self._news[host], recipes=recipes, is_passed_over=bool(kinds) and kinds <= {"drift", "no_result"}
        )

    def _of_a_misfit(self, plan: HostPlan) -> tuple[Problem, ...]:
        may_build = plan.wish is not False and self.builds
        return (*plan.problems * may_build, *plan.install_problems) if plan.install_problems else ()

    def _judge(self, kin: Kin, aim: Aim) -> Group | None:
        identity = kin.identity
        if not aim.course:
            for host in aim.hosts:
                self._problems[host] += [aim.problem] if aim.problem else []
                self._notes[host] += [f"{identity.name}: {aim.note}"] * bool(aim.note)
                told = ("the plan says what is left alone",) * bool(aim.note)
                self._news[host] = self._news[host].followed_by(Outcome(remarks=told))
            return None
        offer = kin.offer(aim, self.lock)
        members = tuple(self._member(host, kin, goal) for host, goal in offer.goals.items())
        name = f"{identity.name}-{offer.wanted.name}" if aim.is_former else entry_name(identity.name, kin.answer.key)
        # Hosts that were rolled back to one version on different days.
        name += "'" * sum(group.name.rstrip("'") == name for dummy, group in self._identities)
        size, needs_no_build = self.settings.batch_size(len(members)), aim.is_former or offer.is_whole
        group = Group(name, identity.name, kin.answer.entry, needs_no_build, members, size)
        is_approved = aim.is_asked_for and needs_no_build
        drifts = {host: "" if is_approved else self._drift(kin, one, host) for host, one in offer.versions.items()}
        allowed = [one for one in group.candidates if self.settings.lock_update or not drifts[one.host]]
        team = [] if group.is_stored else (allowed or group.candidates)[: None if self.settings.together else 1]
        team = team[:1] if team and team[0].machine else [member for member in team if not member.machine]
        team = team if self.builds else [member for member in team[:1] if member.work == "ready"]
        self._builders.update(member.host for member in team if not member.machine)
        self._envoys.update(member.host for member in team if member.machine)
        for member in members:
            damage = () if offer.is_whole else offer.damage
            self._problems[member.host] += damage or self._obstacles(group, member, team, offer.wanted)
            self._tell(kin, group, member, team)
            self._tell_drift(identity, drifts[member.host], member.host)
        self.expected += kin.for_the_lock(offer)
        self.overview.append(f"{group.name}, {self._origin(group, team)}, for {_names(list(members))}")
        remarks = [wording.origin(version) for version in dict.fromkeys(offer.versions.values()) if version.name]
        remarks += [aim.note, *(problem.cause for problem in offer.damage)]
        if not aim.is_former:
            remarks += [self._why_apart(identity, group), kin.answer.note, *self._of_absentees(group, kin.builds, team)]
        self.overview += [f"  {remark}" for remark in remarks if remark]
        self._identities.append((identity, group))
        return group

    def _member(self, host: str, kin: Kin, goal: Goal) -> Member:
        plan, build = self.plans[host], kin.builds[host]
        tasks = build.install_needs.tasks if build.install else ()
        only_switches = goal.is_former and kin.flock.boards[host].copy(goal.version)
        member = Member(
            host=host,
            position=plan.builds.index(build),
            jobs=max(1, min(plan.cores, round(plan.memory_mb / _MB_PER_JOB))),
            memory_mb=plan.memory_mb,
            is_named=bool(plan.wish),
            can_build=plan.wish is not False and not plan.problems,
            work=build.work,
            job_tasks=build.job_needs.tasks,
            install_tasks=tuple(task for task in tasks if task in _TO_SWITCH or not only_switches),
            goal=goal,
            python=kin.python,
        )
        if not plan.elsewhere or plan.elsewhere.problems:
            return member
        there = plan.elsewhere.builds[member.position]
        folder = there.job.copy.folder if there.job and there.job.copy else ""
        # Two groups may share a copy, and then take turns.
        work = "none" if there.work == "busy" and folder in self._wanted_copies else there.work
        envoy = replace(member, can_build=True, work=work, job_tasks=there.job_needs.tasks)
        return replace(member, envoy=replace(envoy, machine=plan.elsewhere.machine, copy=folder))

    @cached_property
    def _wanted_copies(self) -> set[str]:
        """Those with a job of this run."""
        builds = [build for plan in self.plans.values() if plan.elsewhere for build in plan.elsewhere.builds]
        return {one.job.copy.folder for one in builds if one.work == "ready" and one.job and one.job.copy}

    def _obstacles(self, group: Group, member: Member, team: list[Member], wanted: Version) -> list[Problem]:
        plan = self.plans[member.host]
        if member.goal.is_former and not member.goal.version:
            cause = f"Neither the store nor a host of this run has {group.recipe} {wanted.name} whole."
            return [Problem(cause, "Add a host that has it, or name another version with rollback_to.", "no_result")]
        if group.is_stored or (team and not self.builds):
            return []
        if not self.builds:
            return [Problem(f"The store has no {group.name}.", "Run build.yml, or check build_store.", "no_result")]
        if team and team[0].work == "busy":
            cause = f"{_builder(team)} is running a build of {group.recipe} with other settings."
            return [Problem(cause, "Let it finish, or end it with stop.yml, then run this again.", "no_result")]
        if plan.elsewhere and not team:
            return [*plan.elsewhere.problems, *plan.problems * (plan.wish is not False)]
        if (plan.wish and not (team and team[0].machine)) or (plan.wish is None and not team):
            return list(plan.problems)
        cause = f"No host of the group {group.name} may and can build it."
        remedy = "Add its builder to the run, mend that one's problems, or remove build_builder=no from a host."
        return [] if team else [Problem(cause, remedy, "no_result")]

    def _tell(self, kin: Kin, group: Group, member: Member, team: list[Member]) -> None:
        host, goal = member.host, member.goal
        news = Outcome(groups=(group.name,), held=(group.recipe,) * bool(goal.course and goal.course.held))
        if member.install_tasks and self.installs:
            self._notes[host].append(f"{group.recipe}: {wording.change(kin.flock.boards[host], goal)}")
            news = replace(news, planned={group.recipe: wording.coming(goal) * goal.is_due})
        self._notes[host].append(f"Group {group.name}: {self._duty(group, member, team)}")
        self._news[host] = self._news[host].followed_by(news)

    def _origin(self, group: Group, team: list[Member]) -> str:
        if not group.is_stored:
            return f"built by {_builder(team) if team and team[0].machine else _names(team) or 'nobody'}"
        if donors := [member for member in group.members if member.goal.gives]:
            return f"copied to the store from {_names(donors)}"
        stored = any(member.goal.version and member.goal.entry for member in group.members)
        return "in the store" if stored else "not in the store"

    def _duty(self, group: Group, member: Member, team: list[Member]) -> str:
        plan = self.plans[member.host]
        if member.envoy in team:
            return f"{_builder(team)} builds it in a copy of this host's system"
        if member in team:
            duty = "builds it" if member is team[0] else f"helps {team[0].host} to build it"
            why = plan.elsewhere.problems[:1] if plan.elsewhere else ()
            return f"this host {duty}" + "".join(f", as build_on_fallback allows. {one.cause}" for one in why)
        if member.goal.version:
            board = plan.installed.get(group.recipe)
            return (
                "this host has it"
                if board and board.copy(member.goal.version)
                else "this host installs it from the store"
            )
        unfit = f". It could not build: {plan.problems[0].cause}" if plan.problems and plan.wish is not False else ""
        return f"this host installs what {_builder(team)} builds{unfit}" if team else "nobody has or builds it"

    def _drift(self, kin: Kin, gets: Version, host: str) -> str:
        others = {build.identity.name for build in self.plans[host].builds} - {kin.identity.name}
        return "; ".join(locks.drift(self.lock, kin.identity, gets, kin.python, host, others, kin.answer.changes))

    def _tell_drift(self, identity: Identity, drift: str, host: str) -> None:
        if drift:
            self._notes[host].append(f"  Drift from the lock: {drift}")
            remedy = "Undo that change, or accept it with -e build_lock_update=yes."
            problem = Problem(f"{identity.name} differs from the lock file: {drift}.", remedy, "drift")
            self._problems[host] += [] if self.settings.lock_update else [problem]

    def _of_absentees(self, group: Group, builds: dict[str, Build], team: list[Member]) -> list[str]:
        """Without a survey of it, nothing tells whether it would be in this group."""
        if (
            group.is_stored
            or not self.builds
            or any(one.is_named or one.machine or one.work == "ready" for one in team)
        ):
            return []
        names = {name for build in builds.values() for name in build.references}
        absent = [one for one in self.absentees if names.intersection(one.recipes)]
        for one in [one for one in absent if one.is_left_out][:1]:
            cause = f"{one.host} is named to build {group.recipe}, but --limit leaves it out."
            remedy = f"Add {one.host} to --limit, or pass -e build_builder=yes to build here."
            for member in group.members:
                self._problems[member.host] = [Problem(cause, remedy, "no_result")]
        return [
            f"{one.host} is named to build it, but {'is left out' if one.is_left_out else 'has dropped out'}"
            for one in absent
        ]

    def _why_apart(self, identity: Identity, group: Group) -> str:
        """Against the first group of the same recipe, or else the first of all."""
        hosts = {member.host for member in group.members}
        firsts = [
            (other, one.members[0].host) for other, one in self._identities if other.key not in ("", identity.key)
        ]
        earlier = [(other, host) for other, host in firsts if host not in hosts]
        for other, host in earlier:
            if other.name == identity.name:
                return f"Apart from {host}: {'; '.join(differences(identity.parts, other.parts))}"
        return f"Apart from {earlier[0][1]}, which builds {earlier[0][0].name}" if earlier else ""


def running(plan: HostPlan) -> dict[str, str]:
    """The version of each of the host's recipes."""
    names = [build.identity.name for build in plan.builds] or list(plan.installed)
    return {name: plan.installed[name].current for name in names if name in plan.installed}


def _builder(team: list[Member]) -> str:
    return team[0].machine or team[0].host


def _names(members: list[Member]) -> str:
    return some_of([member.host for member in members])
