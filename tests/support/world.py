"""Boards and controllers in memory, around the real planner, schedule and lock file."""

import hashlib
import itertools
from dataclasses import dataclass, field, replace

from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.settings import read_settings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.fleet_plan import FleetPlanner
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.groups import Plan, stages_for
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.model import (
    Account,
    Build,
    HostPlan,
    Identity,
    Install,
    Needs,
)
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.schedule import Progress, Schedule, Setback
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.records import Problem, from_data, to_data
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.report import views
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.report.outcome import Outcome, Run
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.rollouts.model import (
    Copy,
    Installed,
    Request,
    Stored,
    timestamp,
)
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.rollouts.supply import with_its_version
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import lock, shelf
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.recording import given_by
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.store import TWIN, entry_name
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.versions import name_for, target_in, version_in

_USER = Account("builder", "/home/builder", True, True)
_START_S = 1_800_000_000


def identity_of(recipe, label, kind):
    parts = {"name": recipe, "version": label, "source": label, "engine": "make", "architecture": kind}
    return Identity(recipe, hashlib.sha256(repr(parts).encode()).hexdigest(), parts)


def manifest_of(identity, builder, number):
    """No two builds have the same bytes."""
    layout = {"files": {"app": str(number)}, "links": {}, "modes": {}, "wheels": [], "archives": [], "required": []}
    about = {"key": identity.key, "recipe": identity.parts, "packages": [], "builder": {"name": builder}}
    manifest = {"format": 2, **layout, **about, "stored_at": timestamp(_START_S + number)}
    return {**manifest, "version": name_for(manifest)}


def label_of(name):
    return name.partition("+")[0]


class Shelf(shelf.Shelf):
    def __init__(self):
        self.entries = {}

    def manifest(self, entry):
        return self.entries.get(entry)

    def of_recipe(self, recipe, python):
        own = {entry: one for entry, one in self.entries.items() if one["recipe"]["name"] == recipe}
        return [Stored(version_in(one, ""), entry, target_in(one["recipe"])) for entry, one in own.items()]

    def of_key(self, recipe, key, python):
        return [one for one in self.of_recipe(recipe, python) if one.version.key == key]

    def place_for(self, recipe, version):
        return entry_name(recipe, version.key) + TWIN + version.name

    def answer(self, identity, *rest):
        return shelf.Answer(identity.key, entry_name(identity.name, identity.key))


@dataclass
class Result:
    """What a board has of one recipe."""

    current: str = ""
    previous: str = ""
    manifests: dict = field(default_factory=dict)
    passed: set = field(default_factory=set)
    damaged: set = field(default_factory=set)
    course: object = None

    def listed(self):
        copies = tuple(
            Copy(version_in(manifest, ""), name in self.passed, is_whole, is_whole, ("app",) * (not is_whole))
            for name, manifest in self.manifests.items()
            for is_whole in [name not in self.damaged]
        )
        found = Installed(self.current, self.previous, timestamp(_START_S), copies, self.course)
        return from_data(Installed, to_data(found))


@dataclass
class Board:
    kind: str = "aarch64"
    recipes: tuple = ("app",)
    results: dict = field(default_factory=dict)
    # The labels whose smoke test fails here.
    rejects: set = field(default_factory=set)

    def runs(self, recipe="app"):
        return self.results.get(recipe, Result()).current


@dataclass
class Controller:
    shelf: Shelf = field(default_factory=Shelf)
    lock: dict = field(default_factory=dict)
    memory: dict = field(default_factory=dict)
    clock_offset_s: int = 0


class Killed(Exception):
    pass


class World:
    def __init__(self, **boards):
        self.boards, self.controller = boards, Controller()
        # Each recipe's present label.
        self.labels = {}
        self.builds, self.moves, self._ticks = [], [], itertools.count(1)

    def says(self, recipe="app"):
        return [label_of(board.runs(recipe)) for board in self.boards.values()]

    def roll_out(self, *labels, recipe="app", **options):
        for label in labels:
            self.labels[recipe] = label
            self.run("build", **options)

    def plan(self, playbook, limit=(), off=(), to="", names=(), consents=True):
        controller, invited = self.controller, limit or tuple(self.boards)
        now = timestamp(_START_S + 60 * next(self._ticks) + controller.clock_offset_s)
        request = Request(now, playbook == "rollback", to, names, tuple(limit), tuple(off))
        plans = {host: self._host_plan(self.boards[host]) for host in invited if host not in off}
        settings = read_settings({"build_batch": 1, "build_lock_update": consents}.get)
        builds = playbook in ("build", "plan")
        return FleetPlanner(plans, controller.shelf, settings, request, controller.lock, controller.memory, builds)

    def run(self, playbook, dies_after=None, **options):
        """The hosts' states, unless the controller dies after that many installs."""
        try:
            planner = self.plan(playbook, **options)
        except FleetError:
            return None
        recipes = {host: self.boards[host].recipes for host in planner.plans}
        plan = Plan(planner.groups, planner.refusals, stages_for(playbook, ["all"], []), recipes=recipes)
        run, self._installs_left = Run(playbook, ""), dies_after
        for host in planner.plans:
            run.note(host, planner.outcome(host))
        try:
            active = self._carry_out(from_data(Plan, to_data(plan)), set(planner.plans), run)
        except Killed:
            return None
        endings = {host: replace(one, outcome="ok" if host in active else "failed") for host, one in run.hosts.items()}
        assert all(
            one.installed.get(name, "") == self.boards[host].runs(name)
            for host, one in endings.items()
            for name in self.boards[host].recipes
        )
        return {host: views.state_of(run, one) for host, one in endings.items()}

    def _host_plan(self, board):
        needs = Needs(_USER, ("start",)), Needs(_USER, ("install",))
        builds = tuple(
            Build(
                (name,),
                identity_of(name, self.labels[name], board.kind),
                None,
                needs[0],
                Install(name, "", ""),
                needs[1],
            )
            for name in board.recipes
            if name in self.labels
        )
        return HostPlan(builds, installed={name: result.listed() for name, result in board.results.items()})

    def _carry_out(self, plan, active, run):
        progress, setbacks = Progress(), {}
        while True:
            schedule = Schedule(plan, progress, active)
            schedule.note(setbacks)
            self._record(plan, progress)
            orders, setbacks = schedule.next_orders() or schedule.next_orders(list(progress.building)), {}
            if not orders:
                return active
            for host, order in orders.items():
                problem = order.problem
                if order.duty == "collect":
                    name = plan.group(order.group).recipe
                    identity = identity_of(name, self.labels[name], self.boards[host].kind)
                    self.controller.shelf.entries[order.entry] = manifest_of(identity, host, next(self._ticks))
                    self.builds.append(identity.key)
                elif order.duty == "install":
                    problem = self._install(host, plan.group(order.group).recipe, order.goal, run)
                    setbacks.update({host: Setback(problem)} if problem else {})
                if problem:
                    run.note(host, Outcome(failures=(problem,)))
                    active.discard(host)

    def _install(self, host, recipe, goal, run):
        if self._installs_left == 0:
            raise Killed
        self._installs_left = self._installs_left and self._installs_left - 1
        board, entries = self.boards[host], self.controller.shelf.entries
        result, stored = board.results.setdefault(recipe, Result()), entries.get(goal.entry)
        name = goal.version or stored["version"]
        is_whole, before = name in result.manifests and name not in result.damaged, result.current
        manifest = result.manifests[name] if is_whole else stored
        assert manifest, f"{host} was sent for {name}, which is nowhere"
        assert manifest["recipe"]["architecture"] == board.kind
        result.course = with_its_version(goal, version_in(manifest, "")).course
        entries.update({goal.entry: manifest} if goal.gives else {})
        if label_of(name) in board.rejects:
            return Problem("The smoke test failed.")
        result.manifests[name], result.current = manifest, name
        result.passed.add(name)
        result.damaged.discard(name)
        assert goal.is_due == (before != name or not is_whole), "The plan said otherwise."
        if before != name:
            result.previous = before
            self.moves.append((host, before, name))
        run.note(host, Outcome(installed={recipe: name}, done={recipe: "changed" * goal.is_due}))
        return None

    def _record(self, plan, progress):
        controller = self.controller
        results = list(given_by(plan, progress.installed, controller.shelf))
        controller.lock = to_data(lock.updated(controller.lock, results, plan.recipes))
        for given in results:
            controller.memory.setdefault(given.recipe, {}).update(dict.fromkeys(given.hosts, given.course))
