"""Years of a fleet, played against the planner."""

import copy
import random

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.rollouts import wording
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.rollouts.status import status_of
from support.world import Board, Controller, World, label_of

HISTORIES, STEPS = 300, 14


def fleet(*labels, hosts="abcd"):
    world = World(**{host: Board() for host in hosts})
    world.roll_out(*labels)
    return world


def test_a_rollout_that_failed_on_its_canary_is_the_one_to_undo():
    world = fleet("v1", "v2")
    world.boards["a"].rejects.add("v3")
    world.roll_out("v3")
    world.controller = Controller()
    assert set(world.run("rollback").values()) == {"unchanged"}
    world.boards["a"].rejects.clear()
    world.run("build")
    assert world.says() == ["v2"] * 4


@pytest.mark.parametrize("failing", "bd")
def test_a_rollout_that_halted_is_nothing_to_go_back_to(failing):
    world = fleet("v1")
    world.boards[failing].rejects.add("v2")
    world.roll_out("v2", "v3")
    world.run("rollback")
    assert world.says() == ["v1"] * 4


def test_a_rollback_that_was_cut_short_is_finished_and_not_taken_further():
    world = fleet("v1", "v2", "v3")
    world.run("rollback", dies_after=2)
    for off in ("d", "d", ""):
        world.run("rollback", off=off)
        assert world.says() == ["v2"] * 3 + ["v3" if off else "v2"]
    world.run("rollback")
    assert world.says() == ["v1"] * 4


def test_a_board_that_missed_the_rollback_follows_with_the_next_build():
    world = fleet("v1", "v2")
    world.run("rollback", off="d")
    world.controller = Controller(clock_offset_s=-86400)
    world.run("build")
    assert world.says() == ["v1"] * 4


@pytest.mark.parametrize("forgotten", ["lock", "memory"])
def test_a_new_board_that_is_run_alone_gets_the_held_version(forgotten):
    world = fleet("v1", "v2")
    world.run("rollback")
    world.boards["new"] = Board()
    setattr(world.controller, forgotten, {})
    world.run("build", limit=("new",))
    assert world.says() == ["v1"] * 5


def test_one_boards_rollback_is_not_the_fleets_nor_a_new_boards():
    world = fleet("v1", "v2")
    world.run("rollback", limit=("b",))
    world.boards["new"] = Board()
    for _ in "12":
        world.run("build")
        assert world.says() == ["v2", "v1", "v2", "v2", "v2"]


def test_a_recipe_that_is_changed_back_ends_the_hold():
    world = fleet("v1", "v2", "v3")
    world.run("rollback")
    world.run("rollback")
    world.roll_out("v2")
    assert (world.says(), len(world.builds)) == (["v2"] * 4, 3)


def two_kinds():
    world = World(a=Board(), b=Board(), x=Board("x86_64"))
    world.roll_out("v1", "v2")
    return world


def test_a_group_that_the_bad_version_never_reached_is_held_where_it_is():
    world = two_kinds()
    world.roll_out("v3", limit=("a", "b"))
    world.run("rollback")
    world.run("build")
    assert world.says() == ["v2"] * 3


def test_groups_that_got_one_change_on_different_days_go_back_together():
    world = two_kinds()
    world.roll_out("v3", limit=("a", "b"))
    world.run("build")
    world.run("rollback")
    assert world.says() == ["v2"] * 3
    world.run("rollback", to="v1")
    assert world.says() == ["v1"] * 3


def test_of_several_recipes_the_one_that_changed_last_goes_back_and_no_group_is_split():
    world = World(a=Board(recipes=("app", "tool")), b=Board())
    world.labels["tool"] = "t1"
    world.roll_out("v1", "v2")
    world.roll_out("t2", recipe="tool")
    world.run("rollback")
    assert (world.says(), world.says("tool")) == (["v2", "v2"], ["t1", ""])
    world.run("rollback", names=("app",))
    assert world.says() == ["v1", "v1"]


def test_one_boards_rollback_does_not_rewrite_the_groups_past():
    world = fleet("v1", "v2", hosts="abc")
    world.run("rollback", limit=("c",))
    world.roll_out("v3")
    world.run("rollback")
    assert world.says() == ["v2"] * 3


@pytest.mark.parametrize("releases", [(), ("v4",)])
def test_nor_does_one_that_failed(releases):
    world = fleet("v1")
    world.boards["c"].rejects.add("bad")
    world.roll_out("bad", "v2", "v3")
    world.run("rollback", limit=("c",), to="bad")
    world.roll_out(*releases)
    world.run("rollback")
    assert world.says() == ["v3" if releases else "v2"] * 4


@pytest.mark.parametrize("first", [{"limit": ("b",)}, {"limit": ("a", "b")}, {"off": "x"}])
def test_a_rollback_of_some_hosts_is_finished_in_every_group_before_any_goes_further(first):
    world = two_kinds()
    world.roll_out("v3")
    world.run("rollback", **first)
    for label in ("v2", "v1"):
        world.run("rollback")
        assert world.says() == [label] * 3


def test_a_recipe_that_came_with_the_bad_rollout_does_not_stop_its_rollback():
    world = World(a=Board(recipes=("app", "tool")))
    world.roll_out("v1", "v2")
    world.labels["tool"] = "t1"
    world.roll_out("v3")
    for label in ("v2", "v1"):
        world.run("rollback")
        assert (world.says(), world.says("tool")) == ([label], ["t1"])


def test_ending_a_hold_is_no_consent_to_another_recipe():
    world = fleet("v1", "v2")
    world.run("rollback")
    assert not world.plan("build", to="latest", consents=False).refusals
    world.labels["app"] = "v3"
    assert set(world.plan("build", to="latest", consents=False).refusals) == set(world.boards)


class History:
    """Keeps its own idea of what the fleet should run, as its owner would."""

    def __init__(self, seed):
        self.random, self.world = random.Random(seed), fleet("v0", hosts="abc")
        self.other = Controller(clock_offset_s=self.random.choice([0, -7200, 7200]))
        # The releases that every board has run, the latest last, and one that is under way.
        self.good, self.tried = ["v0"], ""
        self.is_held, self.was_a_rollback, self.releases = False, False, 0

    def release(self):
        self.releases += 1
        label = self.world.labels["app"] = f"v{self.releases}"
        self.is_held = False
        if self.random.random() < 0.4:
            self.random.choice([board for board in self.world.boards.values() if board.runs()]).rejects.add(label)
        self.build()

    def build(self):
        world, label = self.world, self.world.labels["app"]
        wanted = self.good[-1] if self.is_held else label
        promised = {host: world.plan("plan").outcome(host).planned["app"] for host in world.boards}
        before = dict(zip(world.boards, [board.runs() for board in world.boards.values()], strict=True))
        states, self.was_a_rollback = self.finish("build"), self.is_held
        if any(wanted in board.rejects for board in world.boards.values()):
            self.tried = label
            assert list(states.values()).count("failed") == 1
            return
        self.good, self.tried = self.good + [wanted] * (wanted != self.good[-1]), ""
        assert world.says() == [wanted] * len(world.boards)
        for host, board in world.boards.items():
            assert promised[host] == wording.NEW_BUILD or board.runs() == (promised[host] or before[host])

    def rollback(self):
        """After a rollback, it first brings a board that has nothing to where the others are."""
        world = self.world
        good = self.good if self.tried or (self.was_a_rollback and "" in world.says()) else self.good[:-1]
        if not (good and self.can_be_had(good[-1])):
            assert not world.plan("rollback").groups
            return
        self.finish("rollback")
        self.good, self.tried, self.was_a_rollback = good, "", True
        self.is_held = good[-1] != world.labels["app"]
        assert world.says() == [good[-1]] * len(world.boards)

    def name_a_version(self):
        label = self.random.choice(self.good)
        if self.world.run("rollback", to=label) is None or set(self.world.says()) != {label}:
            assert not self.can_be_had(label) or len(self.names_of(label)) > 1
            return
        self.good, self.tried = self.good[: self.good.index(label) + 1], ""
        self.is_held, self.was_a_rollback = label != self.world.labels["app"], True

    def end_the_hold(self):
        label = self.world.labels["app"]
        if self.is_held and not any(label in board.rejects for board in self.world.boards.values()):
            self.finish("build", to="latest")
            self.good, self.is_held, self.was_a_rollback = [*self.good, label], False, False
            assert set(self.world.says()) == {label}

    def add_a_board(self):
        self.world.boards[f"new-{len(self.world.boards)}"] = Board()

    def reflash(self):
        if self.has_spare_copies():
            self.world.boards[self.random.choice(list(self.world.boards))].results.clear()

    def damage(self):
        board = self.random.choice(list(self.world.boards.values()))
        if board.runs() and self.has_spare_copies():
            board.results["app"].damaged.add(board.runs())

    def change_controller(self):
        """Version control brings the lock file, unless someone forgets."""
        if self.random.random() < 0.7:
            self.other.lock = copy.deepcopy(self.world.controller.lock)
        self.world.controller, self.other = self.other, self.world.controller

    def finish(self, playbook, **options):
        """The controller may be killed first, and is then given the same command."""
        world = self.world
        states = world.run(playbook, dies_after=self.random.choice([None, None, 0, 1, 2]), **options)
        self.check()
        states = states or world.run(playbook, **options)
        locked = {host: one["version"] for one in world.controller.lock.values() for host in one["hosts"]}
        for host in (host for host, state in states.items() if state in ("updated", "unchanged")):
            board = world.boards[host].results["app"]
            assert (board.current, board.current in board.damaged) == (locked[host], False)
            status = status_of("app", board.listed(), locked[host], "")
            assert (status.installed, status.remarks) == ({"app": board.current}, ())
        if set(states.values()) <= {"updated", "unchanged"}:
            assert not any(world.plan("plan").outcome(host).planned["app"] for host in world.boards)
        return states

    def has_spare_copies(self):
        """Nothing can bring back what every board and store has lost."""
        results = [board.results.get("app") for board in self.world.boards.values()]
        return not self.tried and sum(bool(one and one.current and not one.damaged) for one in results) > 1

    def names_of(self, label):
        names = {one["version"] for one in self.world.controller.shelf.entries.values()}
        for result in (board.results["app"] for board in self.world.boards.values() if board.results):
            names |= set(result.manifests) - result.damaged
        return {name for name in names if label_of(name) == label}

    def can_be_had(self, label):
        return bool(self.names_of(label))

    def check(self):
        for board in (board for board in self.world.boards.values() if board.runs()):
            assert board.runs() in board.results["app"].passed
            assert label_of(board.runs()) not in board.rejects
        assert not [move for move in self.world.moves if label_of(move[1]) == label_of(move[2])]


STEPS_BY_WEIGHT = [
    *[History.release, History.build, History.rollback] * 3,
    *[History.change_controller, History.reflash] * 2,
    *[History.add_a_board, History.damage, History.name_a_version, History.end_the_hold],
]


@pytest.mark.parametrize("first", range(0, HISTORIES, 100))
def test_after_each_step_of_any_history_the_boards_the_plan_the_status_and_the_lock_agree(first):
    for seed in range(first, first + 100):
        history, story = History(seed), [seed]
        for step in history.random.choices(STEPS_BY_WEIGHT, k=STEPS):
            story.append(step.__name__)
            try:
                step(history)
                history.check()
            except AssertionError as error:
                raise AssertionError(story) from error
