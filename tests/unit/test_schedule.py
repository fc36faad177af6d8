"""The loop of a run, driven as the action _advance and the role `stages` drive it."""

from collections import Counter
from dataclasses import dataclass, field, replace

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.groups import Group, Member, Plan, stages_for
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.schedule import Progress, Schedule, Setback
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.records import Problem, from_data, to_data
from hypothesis import given, settings
from hypothesis import strategies as st

JOB, INSTALL = ("fetch", "packages", "deliver", "start"), ("packages", "install")
SETBACKS = {
    "fails": Setback(Problem("x.cc is wrong", kind="compile_error")),
    "fills its disk": Setback(Problem("The disk is full.", kind="disk_full")),
    "reboots": Setback(Problem("The host rebooted."), interrupted=True),
}
LONG_STRIDE, MOST_TURNS = 10, 300


def member(host, **particulars):
    return Member(host, **{"job_tasks": JOB, "install_tasks": INSTALL, **particulars})


def group(name, *members, is_stored=False, batch_size=2):
    members = tuple(member(one) if isinstance(one, str) else one for one in members)
    return Group(name, name, f"/store/{name}", is_stored, members, batch_size)


@dataclass
class Run:
    plan: Plan
    # What becomes of a host's duty, one word for each time: a key of SETBACKS, "is lost" or "passes", the default.
    fates: dict = field(default_factory=dict)
    # The builders whose jobs end first, the first of all at the front.
    speed: tuple = ()

    def __post_init__(self):
        self.fates = {key: list(words) for key, words in self.fates.items()}
        self.active = {one.host for group in self.plan.groups for one in group.members}
        self.active |= {*self.plan.refusals, self.plan.cache_host} - {""}
        self.turns, self.failed, self.lost, self.progress, self._setbacks = [], {}, set(), Progress(), {}
        queued = 1
        while queued and self.active:
            assert len(self.turns) < MOST_TURNS
            schedule, orders = self._advance()
            queued -= 1
            left = 0 if queued else schedule.turns_left(2 * LONG_STRIDE)
            queued += LONG_STRIDE if left == 2 * LONG_STRIDE else min(left, 1)
            self.turns.append([(host, order, self._carry_out(host, order)) for host, order in orders.items()])

    def story(self):
        """Each turn that had orders, like "collect x a, stop x b"."""
        turns = [[f"{order.duty} {order.group} {host}".split() for host, order, _ in turn] for turn in self.turns]
        return [", ".join(map(" ".join, turn)) for turn in turns if turn]

    def orders(self, duty):
        return [(host, order) for turn in self.turns for host, order, _ in turn if order.duty == duty]

    def _advance(self):
        progress = self.progress = from_data(Progress, to_data(self.progress))
        schedule = Schedule(self.plan, progress, self.active)
        schedule.note(self._setbacks)
        self._setbacks, orders = {}, schedule.next_orders()
        if not orders and progress.building:
            orders = schedule.next_orders(*self._wait())
        if not (self.plan.waits or orders):
            schedule.park()
        return schedule, orders

    def _wait(self):
        host = next(host for host in (*self.speed, *self.progress.building) if host in self.progress.building)
        if self._fate(host, "build") == "is lost":
            return [], {host: Problem("The host has stopped answering.", kind="unreachable")}
        return [host] * (self.plan.waits or host in self.speed), {}

    def _carry_out(self, host, order):
        assert host in self.active
        fate = "fails" if order.duty == "fail" else self._fate(host, order.duty)
        if fate == "is lost":
            self.lost.add(host)
        elif fate != "passes":
            self._setbacks.update({} if order.duty == "fail" else {host: SETBACKS[fate]})
            if order.duty not in ("prepare", "collect"):
                self.failed[host] = order.problem or SETBACKS[fate].problem
        self.active -= {*self.lost, *self.failed}
        return fate

    def _fate(self, host, duty):
        words = self.fates.get((host, duty))
        return words.pop(0) if words else "passes"


def run(*groups, fates=None, speed=(), **options):
    return Run(Plan(groups, **options), fates or {}, speed)


def test_the_builder_is_the_canary_and_batches_follow():
    done = run(group("x", "a", member("b", jobs=4), "c", "d"))
    assert done.story() == ["prepare x b", "collect x b", "install x b", "install x a, install x c", "install x d"]
    assert [order.tasks for _, order in done.orders("install")[:2]] == [("install",), INSTALL]


def test_a_rerun_with_one_host_takes_one_turn():
    assert len(run(group("x", "a", is_stored=True)).turns) == 1


def test_a_long_rollout_reaches_every_host():
    hosts = [f"host-{number}" for number in range(45)]
    assert [host for host, _ in run(group("x", *hosts, is_stored=True, batch_size=1)).orders("install")] == hosts


def test_a_finished_group_installs_while_another_builds():
    story = run(group("slow", "a"), group("quick", "b", "c"), speed=("b",)).story()
    assert story.index("install quick c") < story.index("collect slow a")


def test_a_failed_install_halts_its_own_group_alone():
    groups = group("x", *"abcd", is_stored=True), group("y", *"efgh", is_stored=True)
    done = run(*groups, fates={("b", "install"): ["fails"]})
    assert (done.failed["d"].kind, done.active) == ("halted", set("acefgh"))
    assert "the install failed on b" in done.failed["d"].cause


def test_a_lost_canary_is_replaced_by_one_host():
    done = run(group("x", *"abcd", is_stored=True), fates={("a", "install"): ["is lost"]})
    assert done.story() == ["install x a", "install x b", "install x c, install x d"]


@pytest.mark.parametrize(
    ("duty", "fates", "builders"),
    [
        ("prepare", ["fails"], "ab"),
        ("prepare", ["is lost"], "ab"),
        ("build", ["is lost"], "ab"),
        ("collect", ["fills its disk"], "ab"),
        ("collect", ["reboots"] * 2, "aaa"),
        ("collect", ["reboots"] * 3, "aaab"),
        ("collect", ["fails"], "a"),
    ],
)
def test_only_a_failure_of_the_host_passes_the_build_on(duty, fates, builders):
    done = run(group("x", "a", "b"), fates={("a", duty): fates})
    assert "".join(host for host, _ in done.orders("prepare")) == builders
    assert ("b" in dict(done.orders("install"))) == (fates != ["fails"] or duty == "prepare")


def test_the_host_that_took_over_is_the_canary():
    done = run(group("x", "a", "b", "c"), fates={("a", "prepare"): ["fails"]})
    assert done.story()[-2:] == ["install x b", "install x a, install x c"]


def test_the_whole_group_hears_why_its_builder_failed():
    done = run(group("x", "a", "b"), fates={("a", "collect"): ["fails"]})
    assert (done.failed["b"].cause, done.active) == ("a failed to build x: x.cc is wrong", set())


def test_a_builder_whose_job_never_started_gives_the_power_mode_back():
    done = run(group("x", member("a", job_tasks=("power", "start")), "b"), fates={("a", "prepare"): ["fails"]})
    assert [host for host, _ in done.orders("release")] == ["a"]
    assert set(dict(done.orders("install"))) == {"a", "b"}


def test_shares_go_by_the_jobs_that_each_host_can_run():
    done = run(group("x", member("a", jobs=4), member("b", jobs=2), member("c", can_build=False)), together=True)
    shares = [(host, order.share.turns, order.share.is_helper) for host, order in done.orders("prepare")]
    assert shares == [("a", (0, 2, 4, 5), False), ("b", (1, 3), True)]


def test_a_helper_is_stopped_before_it_installs():
    story = run(group("x", "a", "b"), together=True).story()
    assert story == ["prepare x a, prepare x b", "collect x a, stop x b", "install x a", "install x b"]


@pytest.mark.parametrize("fate", ["fails", "is lost"])
def test_nobody_waits_for_a_helper(fate):
    done = run(group("x", "a", "b"), together=True, fates={("b", "prepare"): [fate]})
    assert done.story()[1:3] == ["collect x a", "install x a"]


def test_the_cache_runs_before_any_job_starts():
    assert run(group("x", "a"), cache_host="c").story()[:2] == ["cache c", "prepare x a"]


def test_a_refused_host_stops_and_the_others_go_on():
    done = run(group("x", "a"), refusals={"b": Problem("No room.")})
    assert (done.failed, done.story()[-1]) == ({"b": Problem("No room.")}, "install x a")


def test_hosts_with_recipes_in_opposite_orders_each_keep_their_own():
    x = group("x", member("a", position=0), member("b", position=1, is_named=True))
    y = group("y", member("a", position=1, is_named=True), member("b", position=0))
    installs = run(x, y).orders("install")
    assert [[order.group for host, order in installs if host == one] for one in "ab"] == [["x", "y"], ["y", "x"]]


@pytest.mark.parametrize(
    ("tags", "skipped", "duties", "tasks"),
    [
        (["plan"], [], [], None),
        (["prepare"], [], ["prepare"], ("fetch", "packages")),
        (["prepare", "build"], [], ["prepare", "collect"], JOB),
        (["all"], ["install"], ["prepare", "collect"], JOB),
        (["all"], ["prepare"], ["prepare", "collect", "install", "install"], ("deliver", "start")),
    ],
)
def test_tags_pick_stages(tags, skipped, duties, tasks):
    done = run(group("x", "a", "b"), stages=stages_for("build", tags, skipped))
    assert ([order.duty for turn in done.turns for _, order, _ in turn], done.failed) == (duties, {})
    assert next((order.tasks for _, order in done.orders("prepare")), None) == tasks


@pytest.mark.parametrize("tags", [["prepare"], ["prepare", "build"]])
def test_tags_hold_for_every_recipe_of_a_list(tags):
    x = group("x", member("a", position=0), member("b", position=1, is_named=True))
    y = group("y", member("a", position=1, is_named=True), member("b", position=0))
    done = run(x, y, group("z", "c"), group("later", member("c", position=1)), stages=stages_for("build", tags, []))
    assert sorted(order.group for _, order in done.orders("prepare")) == ["later", "x", "y", "z"]


def test_the_tag_collect_takes_a_finished_job_and_starts_none():
    done = run(group("x", "a", member("b", work="ready")), stages=stages_for("build", ["collect"], []))
    assert (done.story(), done.failed) == (["collect x b"], {})


def test_without_waiting_each_builder_starts_its_first_recipe_and_what_is_stored_is_installed():
    groups = group("x", "a", "b"), group("later", member("a", position=1)), group("y", "c", "d", is_stored=True)
    done = run(*groups, waits=False)
    assert (done.story(), done.failed) == (["prepare x a, install y c", "install y d"], {})


@pytest.mark.parametrize(("ended", "story"), [((), []), (("a",), ["collect x a", "install x a", "install x b"])])
def test_without_waiting_a_job_is_collected_only_if_it_has_ended(ended, story):
    assert run(group("x", member("a", work="ready"), "b"), waits=False, speed=ended).story() == story


def test_without_waiting_a_helper_takes_over_from_a_builder_that_did_not_start():
    done = run(group("x", "a", "b"), waits=False, together=True, fates={("a", "prepare"): ["fails"]})
    assert done.story() == ["prepare x a, prepare x b", "prepare x b"]
    assert run(group("x", "a", "b"), waits=False, together=True).story() == ["prepare x a, prepare x b"]


HOSTS, DUTIES = "abcde", ("prepare", "build", "collect", "install", "stop", "release", "cache")
MEMBERS = st.builds(
    member,
    host=st.just(""),
    jobs=st.integers(1, 2),
    can_build=st.sampled_from([True, True, True, False]),
    work=st.sampled_from(["none", "none", "begun", "ready"]),
    job_tasks=st.sampled_from([JOB, (*JOB, "power")]),
    install_tasks=st.sampled_from([INSTALL, INSTALL, INSTALL, ()]),
)
FATES = st.dictionaries(
    st.tuples(st.sampled_from(HOSTS), st.sampled_from(DUTIES)),
    st.lists(st.sampled_from([*SETBACKS, "reboots", "is lost", "passes"]), min_size=1, max_size=3),
    max_size=8,
)


@st.composite
def plans(draw):
    members = {name: [] for name in "xyz"}
    for host in HOSTS[: draw(st.integers(1, len(HOSTS)))]:
        for position, name in enumerate(draw(st.lists(st.sampled_from("xyz"), min_size=1, unique=True))):
            members[name].append(replace(draw(MEMBERS), host=host, position=position))
    groups = [
        group(name, *own, is_stored=draw(st.sampled_from([False, False, True])), batch_size=draw(st.integers(1, 3)))
        for name, own in members.items()
        if own
    ]
    return Plan(tuple(groups), together=draw(st.booleans()), cache_host=draw(st.sampled_from(["", "a", "cache"])))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(plans(), FATES, st.permutations(HOSTS))
def test_every_host_ends_installed_failed_or_lost_and_no_install_is_unsafe(plan, fates, speed):
    done = Run(plan, fates, speed)
    stored, halted = {one.name for one in plan.groups if one.is_stored}, set()
    installed, sizes = {one.name: [] for one in plan.groups}, {one.name: one.batch_size for one in plan.groups}
    for turn in done.turns:
        installs = [(host, order.group, fate) for host, order, fate in turn if order.duty == "install"]
        for name, count in Counter(name for _, name, _ in installs).items():
            assert name in stored - halted
            assert count <= (sizes[name] if installed[name] else 1)
        for host, name, fate in installs:
            installed[name] += [host] * (fate == "passes")
            halted |= {name} if fate in SETBACKS else set()
        stored |= {order.group for _, order, fate in turn if (order.duty, fate) == ("collect", "passes")}
    for one in plan.groups:
        for host, installs in [(m.host, bool(m.install_tasks)) for m in one.members if m.host in done.active]:
            assert one.name in stored
            assert installed[one.name].count(host) == installs


@settings(derandomize=True, deadline=None, max_examples=100)
@given(plans(), FATES, st.sampled_from([["prepare"], ["prepare", "build"], ["prepare", "build", "collect"]]))
def test_a_run_without_installs_leaves_no_group_out(plan, fates, tags):
    done = Run(replace(plan, stages=stages_for("build", tags, [])), fates)
    assert done.orders("install") == []
    for one in plan.groups:
        # A job that is there already needs no turn of `prepare`.
        needs_a_turn = "build" in tags or all(member.work != "ready" for member in one.members)
        if needs_a_turn and done.active.intersection(member.host for member in one.members):
            assert one.name in done.progress.stored + done.progress.parked


def on_a_machine(host, copy="nano", work="none", **particulars):
    envoy = member(host, machine="big", copy=copy, work=work, job_tasks=("copy", "start"))
    return member(host, **{"can_build": False, "envoy": envoy, **particulars})


def test_groups_that_share_a_copy_take_turns_and_the_one_that_has_begun_goes_first():
    groups = (
        group("x", on_a_machine("a")),
        group("y", on_a_machine("b", work="ready")),
        group("z", on_a_machine("c", "tx2")),
    )
    duties = [one for turn in Run(Plan(groups)).story() for one in turn.split(", ") if "install" not in one]
    assert duties == ["prepare z c", "collect y b", "prepare x a", "collect z c", "collect x a"]


@pytest.mark.parametrize(("may_fall_back", "places"), [(False, ["big"]), (True, ["big", ""])])
def test_a_lost_machine_costs_no_board_and_is_not_tried_again_through_another(may_fall_back, places):
    members = [on_a_machine(host, can_build=may_fall_back) for host in "ab"]
    done = Run(Plan((group("x", *members),)), {("a", "build"): ["is lost"]})
    assert [order.machine for _, order in done.orders("prepare")] == places
    assert [host for host, _ in done.orders("install")] == ["a", "b"] * may_fall_back
    assert all("big failed to build x" in order.problem.cause for _, order in done.orders("fail"))
