"""The one loop of a run: what each host does in the next turn, given what became of the last. Pure.

Each group goes at its own pace: prepare and start, collect, a canary, then batches. A host takes its recipes in turn.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace

from ...module_utils.copies.entries import MACHINE_UNFIT
from ...module_utils.rehearsal.small_programs import GPU_UNUSABLE
from ..records import Problem
from ..report.outcome import Outcome
from ..rollouts.model import Goal
from .groups import Group, Member, Plan, shares
from .orders import Share

# The task files of the role `stages`, in the order in which a host goes through them.
_PREPARE = ("su", "fetch", "user", "folders", "packages", "swap", "cuda")
_BUILD = ("copy", "deliver", "power", "cuda_link", "start")
TASKS = (*_PREPARE, *_BUILD, "install", "tfjs", "after_install", "cache", "collect", "stop", "release")
_MOST_INTERRUPTIONS = 3
_WITHOUT_THE_MACHINE = (
    "Mend the machine in build_on, and run this again: finished work is kept. "
    "With build_on_fallback=yes, a board builds in such a case."
)
_OF_THE_HOST = ("disk_full", GPU_UNUSABLE, MACHINE_UNFIT)


@dataclass(frozen=True)
class Order:
    duty: str
    tasks: tuple[str, ...]
    group: str = ""
    position: int = 0
    entry: str = ""
    share: Share | None = None
    problem: Problem | None = None
    goal: Goal | None = None
    # Where the job runs, if not on the host that has this order.
    machine: str = ""

    @property
    def helps(self) -> bool:
        return bool(self.share and self.share.is_helper)


@dataclass(frozen=True)
class Setback:
    """How a host's order failed."""

    problem: Problem
    interrupted: bool = False


@dataclass(frozen=True)
class Attempt:
    group: str
    host: str
    duty: str
    setback: Setback
    machine: str = ""

    def told(self, group: Group) -> str:
        cause = self.setback.problem.cause.removeprefix(f"On {self.machine}: ")
        return f"{self.machine or self.host} failed to {self.duty.replace('collect', 'build')} {group.recipe}: {cause}"

    @property
    def would_recur(self) -> bool:
        """On every other host of the group, which need not spend hours to find that out."""
        setback = self.setback
        return self.duty == "collect" and not setback.interrupted and setback.problem.kind not in _OF_THE_HOST


@dataclass
class Progress:
    orders: dict[str, Order] = field(default_factory=dict)
    # Each host whose job is under way, with its group.
    building: dict[str, str] = field(default_factory=dict)
    helping: dict[str, str] = field(default_factory=dict)
    # Each group that a big machine has begun to build, with that machine.
    machines: dict[str, str] = field(default_factory=dict)
    # Each host whose job did not start after all.
    holding: dict[str, str] = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)
    # The rest goes by the groups' names.
    stored: list[str] = field(default_factory=list)
    # Not stored, and this run does no more for them.
    parked: list[str] = field(default_factory=list)
    prepared: dict[str, list[str]] = field(default_factory=dict)
    installed: dict[str, list[str]] = field(default_factory=dict)
    halted: dict[str, list[str]] = field(default_factory=dict)
    has_cache: bool = False


class Schedule:
    def __init__(self, plan: Plan, progress: Progress, active: Collection[str]) -> None:
        self._plan, self.progress, self._active = plan, progress, set(active)
        self._losses: dict[str, Outcome] = {}
        progress.stored += [one.name for one in plan.groups if one.is_stored and one.name not in progress.stored]

    def note(self, setbacks: Mapping[str, Setback]) -> None:
        """Takes in what became of the last orders. A host that is gone without a setback was lost."""
        progress, plan = self.progress, self._plan
        for host, order in progress.orders.items():
            is_done = host in self._active and host not in setbacks
            if order.duty == "install":
                outcomes = progress.installed if is_done else progress.halted if host in setbacks else {}
                outcomes.setdefault(order.group, []).append(host)
            elif host in setbacks and order.duty in ("prepare", "collect"):
                progress.attempts.append(Attempt(order.group, host, order.duty, setbacks[host], order.machine))
                progress.holding.update({host: order.group} if {"power", "cuda_link"}.intersection(order.tasks) else {})
            elif is_done and order.duty == "collect":
                (progress.stored if "collect" in plan.stages else progress.parked).append(order.group)
            elif is_done and order.duty == "prepare":
                progress.prepared.setdefault(order.group, []).extend([] if order.machine else [host])
                jobs = progress.helping if order.helps else progress.building
                if plan.waits and "build" in plan.stages and not plan.check:
                    jobs[host] = order.group
                elif not order.helps:
                    self._leave(order.group)
        progress.orders = {}
        for jobs in (progress.building, progress.helping):
            for host in set(jobs) - self._active:
                del jobs[host]

    def next_orders(self, ended: Collection[str] = (), lost: Mapping[str, Problem] | None = None) -> dict[str, Order]:
        """`ended` are builders whose jobs are over. With no order and nobody building, the run is at its end."""
        progress, plan = self.progress, self._plan
        # Without a job to end them, a swap of the CUDA link and a power mode would last for minutes.
        held = {host: plan.group(name) for host, name in progress.holding.items() if host in self._active}
        orders = {host: self._order("release", ("release",), group, host) for host, group in held.items()}
        progress.orders, progress.holding = orders, {}
        boards = {host: problem for host, problem in (lost or {}).items() if not self._lose_machine(host, problem)}
        for host, problem in {**plan.refusals, **boards}.items():
            if host in self._active:
                orders[host] = Order("fail", (), problem=problem)
                progress.building.pop(host, None)
                self._active.remove(host)
        if plan.cache_host in self._active and not progress.has_cache:
            progress.has_cache, orders[plan.cache_host] = True, Order("cache", ("cache",))
            return orders
        for host in ended:
            self._end(host)
        for group in plan.groups:
            self._advance(group, insists=True)
        if not (orders or progress.building or (progress.parked and not self._goes_past_parked)):
            # Hosts that list their recipes in different orders would wait for each other.
            for group in plan.groups:
                self._advance(group, insists=False)
        for host, name in list(progress.helping.items()):
            if name not in progress.building.values():
                orders.setdefault(host, self._order("stop", ("stop",), self._plan.group(name), host))
                del progress.helping[host]
        return orders

    def park(self) -> None:
        """Leaves the jobs that are running to themselves."""
        self.progress.parked += self.progress.building.values()
        self.progress.building, self.progress.helping = {}, {}

    def outcomes(self) -> dict[str, Outcome]:
        """What this turn adds to the report. A builder's own failure says more than its group's word of it."""
        progress, found = self.progress, {}
        for host, order in progress.orders.items():
            attempts = self._attempts(self._plan.group(order.group), host) if order.problem and order.group else []
            is_retold = attempts and attempts[-1].setback.problem.kind != MACHINE_UNFIT
            if order.problem and order.problem.kind != "unreachable" and not is_retold:
                found[host] = Outcome(failures=(order.problem,))
            elif order.duty in ("prepare", "collect"):
                is_left = "start" in order.tasks and not (self._plan.waits or self._plan.check)
                found[host] = Outcome(duty="help" if order.helps else "start" if is_left else "build")
        for host in [host for host in self._losses if not (host in found and found[host].failures)]:
            found[host] = found.get(host, Outcome()).followed_by(self._losses[host])
        return {**{host: Outcome(duty="start") for host in progress.building if not self._plan.waits}, **found}

    def turns_left(self, most: int) -> int:
        """After the present one, counted up to `most`. A job that may yet fail or end counts as one."""
        ahead = Schedule(self._plan, deepcopy(self.progress), self._active)
        for count in range(most):
            is_open = any(order.duty in ("prepare", "collect") for order in ahead.progress.orders.values())
            ahead.note({})
            if is_open or not ahead.next_orders():
                return count + (is_open or bool(ahead.progress.building))
        return most

    def _lose_machine(self, host: str, problem: Problem) -> bool:
        """Says whether the host was building elsewhere, and so is not lost itself."""
        name = self.progress.building.get(host, "")
        if machine := self.progress.machines.get(name, ""):
            del self.progress.building[host]
            problem = Problem(f"It has stopped answering. {problem.cause}", kind=MACHINE_UNFIT)
            self.progress.attempts.append(attempt := Attempt(name, host, "collect", Setback(problem), machine))
            self._losses[host] = Outcome(failures=(replace(problem, cause=attempt.told(self._plan.group(name))),))
        return bool(machine)

    def _leave(self, name: str) -> None:
        """In check mode, the installs are predicted as if the build had been made."""
        is_predicted = self._plan.check and self._plan.waits and "install" in self._plan.stages
        (self.progress.stored if is_predicted else self.progress.parked).append(name)

    def _end(self, host: str) -> None:
        group = self._plan.group(self.progress.building.pop(host))
        self.progress.orders[host] = self._order("collect", ("collect",), group, host)

    def _advance(self, group: Group, insists: bool) -> None:
        progress = self.progress
        waiting = [member for member in group.members if member.host in self._active and not self._has(group, member)]
        free = [member for member in waiting if self._is_free_for(group, member)]
        under_way = {*progress.building.values(), *(order.group for order in progress.orders.values())}
        if not self._plan.stages or group.name in progress.parked or group.name in under_way:
            return
        if group.name not in progress.stored:
            if not (able := self._able(group)):
                self._give_up(group, free)
            elif self._is_taken(able[0], group):
                return
            elif group.member(able[0].host) in free or (not insists and able[0].host not in progress.orders):
                has_helpers = self._plan.together and not able[0].machine
                self._start(group, able[:1] + [member for member in able[1:] if member in free and has_helpers])
        if group.name in progress.stored:
            self._roll_out(group, free, waiting)

    def _is_taken(self, builder: Member, group: Group) -> bool:
        """Whether another group's job is in the builder's copy, or is about to be."""
        progress = self.progress
        under_way = {*progress.building.values(), *(order.group for order in progress.orders.values())}
        under_way.update(() if self._goes_past_parked else progress.parked)
        for other in (one for one in self._plan.groups if builder.machine and one is not group):
            there = [one for one in other.candidates if (one.machine, one.copy) == (builder.machine, builder.copy)]
            is_over = other.name in progress.stored or other.name in progress.parked or self._attempts(other)
            is_first = not is_over and builder.work != "ready" and any(one.work == "ready" for one in there)
            if is_first or (there and other.name in under_way and other.name not in progress.stored):
                return True
        return False

    def _start(self, group: Group, team: list[Member]) -> None:
        plan, progress, builder = self._plan, self.progress, team[0]
        progress.machines[group.name] = builder.machine
        if builder.work == "ready" and not self._tries(group, builder):
            if plan.check or not {"build", "collect"}.intersection(plan.stages):
                self._leave(group.name)
            else:
                progress.building[builder.host] = group.name
            return
        wanted = _PREPARE * ("prepare" in plan.stages) + ("su", *_BUILD) * ("build" in plan.stages)
        for member in team:
            tasks = tuple(task for task in member.job_tasks if task in wanted)
            if plan.check and "user" in member.job_tasks:
                # Nothing can be predicted as an account that does not exist yet.
                tasks = tuple(task for task in tasks if task in ("su", "user"))
            share = shares(team)[member.host] if len(team) > 1 else None
            progress.orders[member.host] = self._order("prepare", tasks, group, member.host, share=share)

    def _roll_out(self, group: Group, free: list[Member], waiting: list[Member]) -> None:
        progress = self.progress
        if failed := progress.halted.get(group.name):
            problem = Problem(
                f"This host was not reached, since the install failed on {', '.join(failed)}.", "", "halted"
            )
            progress.orders.update({member.host: Order("fail", (), problem=problem) for member in free})
            return
        # The builder is the canary: its result is most likely to work there.
        prepared, best = progress.prepared.get(group.name, []), [one.host for one in group.candidates[:1]]
        free.sort(key=lambda member: (member.host not in prepared, member.host not in best))
        for member in self._next_to_install(group, free, waiting):
            done = set(member.job_tasks) - {"folders", "user"} if member.host in prepared else set()
            tasks = tuple(task for task in member.install_tasks if task not in done)
            if self._plan.check and "user" in tasks:
                tasks = tuple(task for task in tasks if task in ("su", "user"))
            progress.orders[member.host] = replace(self._order("install", tasks, group, member.host), goal=member.goal)

    def _next_to_install(self, group: Group, free: list[Member], waiting: list[Member]) -> list[Member]:
        """A host that does not change proves nothing as a canary. The store is refilled before it is used."""
        if settled := [member for member in free if not member.goal.is_due]:
            return settled
        if any(member.goal.gives for member in waiting):
            return [member for member in free if member.goal.gives][:1]
        has_canary = any(group.member(host).goal.is_due for host in self.progress.installed.get(group.name, []))
        return free[: group.batch_size if has_canary else 1]

    def _give_up(self, group: Group, free: list[Member]) -> None:
        told = [one.told(group) for one in self._attempts(group)]
        first, *rest = dict.fromkeys(told or [f"Every host that could build {group.recipe} was lost."])
        problem = Problem(first, "See the builder's own failure.", "no_result", tuple(rest))
        if any(one.machine and one.setback.problem.kind == MACHINE_UNFIT for one in self._attempts(group)):
            problem = replace(problem, remedy=_WITHOUT_THE_MACHINE)
        self.progress.orders.update({member.host: Order("fail", (), group.name, problem=problem) for member in free})

    def _able(self, group: Group) -> list[Member]:
        """The hosts that may still build, the best first. One that was cut off resumes before any other begins."""
        if any(attempt.would_recur for attempt in self._attempts(group)):
            return []
        starts = {"prepare", "build"}.intersection(self._plan.stages)
        able = [
            member
            for member in group.candidates
            for tries in [self._tries(group, member)]
            if member.host in self._active
            and all(attempt.setback.interrupted for attempt in tries)
            and len(tries) < _MOST_INTERRUPTIONS
            and (starts or (member.work == "ready" and not tries))
        ]
        return sorted(able, key=lambda member: not self._tries(group, member))

    def _tries(self, group: Group, member: Member) -> list[Attempt]:
        """A machine's count for every host that would build on it."""
        attempts = self._attempts(group, "" if member.machine else member.host)
        return [attempt for attempt in attempts if attempt.machine == member.machine]

    @property
    def _goes_past_parked(self) -> bool:
        """To a host's next recipe, since no job is left running and no install must keep its place in the list."""
        return self._plan.waits and "install" not in self._plan.stages

    def _has(self, group: Group, member: Member) -> bool:
        """Whether this run has nothing more to do for that recipe on that host."""
        if group.name not in self.progress.stored:
            return group.name in self.progress.parked and self._goes_past_parked
        installs = member.install_tasks and "install" in self._plan.stages
        return not installs or member.host in self.progress.installed.get(group.name, [])

    def _is_free_for(self, group: Group, member: Member) -> bool:
        host, progress = member.host, self.progress
        if host in progress.orders or host in progress.building or progress.helping.get(host, group.name) != group.name:
            return False
        if host in progress.helping and group.name in progress.stored:
            return False
        earlier = [(one, other) for one in self._plan.groups for other in one.members if other.host == host]
        return all(self._has(one, other) for one, other in earlier if other.position < member.position)

    def _attempts(self, group: Group, host: str = "") -> list[Attempt]:
        return [one for one in self.progress.attempts if one.group == group.name and host in ("", one.host)]

    def _order(self, duty: str, tasks: tuple[str, ...], group: Group, host: str, share: Share | None = None) -> Order:
        machine = self.progress.machines.get(group.name, "") if duty in ("prepare", "collect") else ""
        return Order(duty, tasks, group.name, group.member(host).position, group.entry, share, machine=machine)
