"""Groups, their builders and the refusals, for fleets that are described."""

from dataclasses import replace

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.settings import read_settings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.draft import Findings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.fleet_plan import Absentee, FleetPlanner
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.orders import digest_of
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.rollouts.model import Request
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.store import entry_name
from support.boards import like, plan_for
from support.world import Shelf, manifest_of

NANO, RECIPE = "nano@32.7.1", "tensorflow-1.15"
SMALL = {"memory_mb": 1980}
CC = "/opt/gcc-8/bin/gcc"


def host(facts=None, work=None, **variables):
    board = like(NANO, **facts or {})
    if work:
        board.survey = {
            **board.survey,
            "work": {RECIPE: {"key": None, "digest": None, "running": False, "built": False, **work}},
        }
    return plan_for(board, RECIPE, **variables)


def fleet(plans, is_stored=False, together=False, **options):
    shelf = Shelf()
    for identity in (build.identity for plan in plans.values() for build in plan.builds if is_stored):
        shelf.entries[entry_name(identity.name, identity.key)] = manifest_of(identity, "a", 0)
    settings = replace(read_settings({}.get), together=together)
    return FleetPlanner(plans, shelf, settings, Request("2027-01-01T00:00:00+00:00"), **options)


def builder(planner):
    (group,) = planner.groups
    return group.candidates[0].host


def refusal(planner, name):
    return "\n".join(planner.refusals[name].evidence)


def test_the_builder_is_the_running_then_the_busy_the_named_the_begun_and_the_strongest():
    plans = {"never": host({"cores": 8, "memory_mb": 9000}, build_builder="no"), "small": host(SMALL)}
    (build,) = plans["small"].builds
    for name, added in (
        ("strong", host()),
        ("begun", host(SMALL, {"key": build.identity.key})),
        ("named", host(SMALL, build_builder="yes")),
        ("busy", host(SMALL, {"digest": "other", "running": True})),
        ("running", host(SMALL, {"digest": digest_of(build.job), "running": True})),
    ):
        plans[name] = added
        planner = fleet(plans)
        if name == "busy":
            assert set(planner.refusals) == set(plans)
            assert "busy is running a build of" in planner.refusals["named"].evidence[0]
        else:
            assert builder(planner) == name


def test_work_for_another_key_does_not_count_as_begun():
    assert builder(fleet({"other": host(SMALL, {"key": "f" * 64}), "strong": host()})) == "strong"


def test_the_plan_says_how_groups_differ():
    planner = fleet({"a": host(), "b": host({"compute_capability": "6.2"}), "c": host()})
    assert [[member.host for member in group.members] for group in planner.groups] == [["a", "c"], ["b"]]
    assert "  Apart from a: compute_capability 6.2, not 5.3" in planner.overview


def test_a_problem_of_building_stops_a_host_only_where_nobody_else_can():
    weak = host(build_memory_limit="1G")
    assert fleet({"weak": weak, "able": host()}).refusals == {}
    alone = fleet({"weak": weak, "never": host(build_builder=False)})
    assert "build_memory_limit is 1024 MB" in refusal(alone, "weak")
    assert "No host of the group" in refusal(alone, "never")
    assert fleet({"weak": weak}, is_stored=True).refusals == {}


def test_a_named_builder_that_cannot_build_is_refused_with_its_reason():
    planner = fleet({"named": host(build_builder=True, build_memory_limit="1G"), "able": host()})
    assert "build_memory_limit" in refusal(planner, "named")
    assert builder(planner) == "able"


def test_a_limit_that_leaves_the_named_builder_out_is_refused():
    left_out = (Absentee("big", (RECIPE,), is_left_out=True),)
    planner = fleet({"a": host()}, absentees=left_out)
    assert "big is named to build tensorflow-1.15, but --limit leaves it out." in refusal(planner, "a")
    assert planner.groups == ()
    assert builder(fleet({"a": host(build_builder="yes")}, absentees=left_out)) == "a"
    assert fleet({"a": host()}, is_stored=True, absentees=left_out).refusals == {}
    assert fleet({"a": host()}, absentees=(Absentee("big", ("demo",), True),)).refusals == {}


def test_a_named_builder_that_is_unreachable_is_replaced_and_the_plan_says_so():
    planner = fleet({"a": host()}, absentees=(Absentee("big", (RECIPE,), is_left_out=False),))
    assert builder(planner) == "a"
    assert "  big is named to build it, but has dropped out" in planner.overview


@pytest.mark.parametrize("others", [(), ("able",)])
def test_a_host_that_never_builds_hears_nothing_of_compilers(others):
    bare = like(NANO, gcc=None, compilers=[])
    findings = Findings(missing=("g++",), root_refusal="a password is required")
    assert "g++" in str(plan_for(bare, RECIPE, findings).problems)
    planner = fleet({"never": plan_for(bare, RECIPE, findings, build_builder="no"), **dict.fromkeys(others, host())})
    heard = str([planner.lines("never"), planner.refusals])
    assert [word for word in ("g++", "gcc", "ompiler", "Bazel") if word in heard] == []
    assert ("never" in planner.refusals) == (not others)


@pytest.mark.parametrize("order", [("has", "lacks"), ("lacks", "has")])
def test_a_host_that_lacks_a_named_compiler_joins_one_that_has_it(order):
    compilers = {"has": [{"path": CC, "name": "gcc", "version": "8.4.0"}], "lacks": []}
    plans = {name: host({"named_compilers": compilers[name]}, tensorflow_compiler=CC) for name in order}
    planner = fleet(plans)
    assert (builder(planner), planner.refusals) == ("has", {})
    assert planner.outcome("lacks").groups == (entry_name(RECIPE, plans["has"].builds[0].job.key),)
    assert f"The compiler {CC} is not on this host" in refusal(fleet({"lacks": plans["lacks"]}), "lacks")


def test_one_path_to_two_compilers_makes_two_groups():
    plans = {
        version: host({"named_compilers": [{"path": CC, "name": "gcc", "version": version}]}, tensorflow_compiler=CC)
        for version in ("6.5.0", "8.4.0")
    }
    assert len(fleet(plans).groups) == 2


def test_a_run_that_only_installs_needs_the_store():
    assert "The store has no tensorflow-1.15-" in refusal(fleet({"a": host()}, builds=False), "a")
    assert fleet({"a": host()}, is_stored=True, builds=False).refusals == {}


def test_helpers_are_told_so():
    planner = fleet({"a": host(SMALL), "b": host(), "c": host(build_builder="no")}, together=True)
    duties = [planner.lines(name)[-1].partition(": this host ")[2] for name in "abc"]
    assert duties == ["helps b to build it", "builds it", "installs what b builds"]


def test_bazel_needs_a_cache_to_build_together():
    assert "build_together needs a cache" in refusal(fleet({"a": host(build_together="yes")}, together=True), "a")
