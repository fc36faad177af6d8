"""Keys, builders, rollouts and the lock, for fleets that are described."""

import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.engines.bazel import remote
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.module_utils.fit.tags import tag_problems
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.inventory.settings import read_settings
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning import duties, groups, rollout
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import lock, store
from hypothesis import given, settings
from hypothesis import strategies as st
from support.boards import BOARDS, job_for, plan_for

NANO, PC = "nano@32.7.1", "pc@ubuntu-18.04"
USUAL = read_settings({}.get)


def like(name, **facts):
    return SimpleNamespace(board={**BOARDS[name].board, **facts}, survey=BOARDS[name].survey)


def build(board=NANO, recipe="tensorflow-1.15", **variables):
    return plan_for(board, recipe, **variables)["builds"][0]


def plan(board=NANO, work=None, **variables):
    found = {**plan_for(board, "tensorflow-1.15", **variables), "lines": ["builds"], "install_lines": ["installs"]}
    found["member"]["work"] = {"tensorflow-1.15": work} if work else {}
    return found


def duties_of(plans, failures=None, settings=USUAL):
    key = next(iter(plans.values()))["builds"][0]["key"]
    noted = {host: [{"key": key, "failure": one} for one in listed] for host, listed in (failures or {}).items()}
    return duties.round_of(list(groups.form_groups(plans, noted).values()), duties.Holdings(), settings)


def builder_of(plans, **failures):
    return next((host for host, one in duties_of(plans, failures).items() if one["duty"] == "build"), None)


@pytest.mark.parametrize("recipe", ["tensorflow-1.15", "deepspeech-0.9"])
def test_the_key_is_the_same_with_no_compiler_and_in_the_job(recipe):
    bare = like(NANO, gcc=None, compilers=[], cores=1, memory_mb=1900)
    assert build(NANO, recipe)["key"] == build(bare, recipe)["key"] == job_for(NANO, recipe)["key"]


def test_on_an_unknown_distribution_too():
    unknown = {"distribution": {"id": "other", "version": "1"}}
    assert build(like(NANO, **unknown))["key"] == build(like(NANO, gcc=None, compilers=[], **unknown))["key"]


@pytest.mark.parametrize(
    "variables",
    [
        {"tensorflow_extra_flags": "--jobs 2 --remote_cache=http://a:b@c --disk_cache=/x --local_resources=1,1,1"},
        {"tensorflow_environment": {"https_proxy": "http://a:b@c"}, "build_memory_limit": "9G"},
        {"tensorflow_source": {"git": "/srv/mirror.git", "commit": "590d6eef7e91a6a7392c8ffffb7b58f2e0c8bc6b"}},
    ],
)
def test_resources_mirrors_and_paths_are_not_in_the_key(variables):
    assert build(**variables)["key"] == build()["key"]


def test_all_that_decides_the_result_is():
    others = [
        build("tx2@32.7.1"),
        build("nano@32.5.1"),
        build(like(NANO, glibc="2.28")),
        build(tensorflow_python="2.7"),
        build(tensorflow_compiler="/usr/bin/gcc-8"),
        build(tensorflow_extra_flags="--copt=-O3"),
        build(tensorflow_fixups=[]),
        build(tensorflow_python_packages="numpy==1.18.5"),
    ]
    assert len({one["key"] for one in [build(), *others]}) == len(others) + 1


@pytest.mark.parametrize(("recipe", "is_shared"), [("tensorflow-1.15", True), ("libtensorflow-1.15", False)])
def test_the_cpu_is_in_the_key_of_a_native_build_alone(recipe, is_shared):
    assert (build(like(PC, cpu="Zen"), recipe)["key"] == build(like(PC, cpu="Atom"), recipe)["key"]) == is_shared


def test_no_credential_is_in_the_keys_parts():
    secrets = {"tensorflow_environment": {"API_TOKEN": "hunter2", "INDEX": "https://me:hunter2@example.org"}}
    assert "hunter2" not in json.dumps(
        build(**secrets, tensorflow_extra_flags="--define=u=http://me:hunter2@x")["key_parts"]
    )


def test_the_builder_is_the_running_then_the_named_then_the_begun_then_the_strongest():
    small = like(NANO, memory_mb=1980)
    plans = {"never": plan(like(NANO, cores=8, memory_mb=9000), build_builder="no"), "small": plan(small)}
    for host, added in (
        ("strong", plan()),
        ("begun", plan(small, work={"key": build()["key"], "running": False})),
        ("named", plan(small, build_builder="yes")),
        ("running", plan(small, work={"key": None, "running": True})),
    ):
        plans[host] = added
        assert builder_of(plans) == host


@pytest.mark.parametrize(
    ("failures", "builder"),
    [
        ([{"stage": "prepare"}], "b"),
        ([{"stage": "build", "kind": "disk_full"}], "b"),
        ([{"stage": "build", "interrupted": True}], "a"),
        ([{"stage": "build", "interrupted": True}] * 3, "b"),
        ([{"stage": "build", "kind": "compile_error"}], None),
    ],
)
def test_only_a_failure_of_the_host_passes_the_build_on(failures, builder):
    assert builder_of({"a": plan(), "b": plan()}, a=[{"message": "why", **one} for one in failures]) == builder


def test_the_whole_group_hears_why_its_builder_failed():
    told = duties_of({"a": plan(), "b": plan()}, {"a": [{"stage": "build", "message": "x.cc is wrong"}]})["b"]
    assert told == {"duty": "none", "failure": "a failed to build tensorflow-1.15: x.cc is wrong"}


def test_shares_go_by_the_jobs_that_each_host_can_run():
    assigned = duties_of({"a": plan(), "b": plan(like(NANO, memory_mb=1980))}, settings=replace(USUAL, together=True))
    assert [(one["duty"], one["share"]["seats"]) for one in assigned.values()] == [
        ("build", [0, 2, 4, 5]),
        ("help", [1, 3]),
    ]


def test_a_problem_of_building_stops_a_host_only_where_nobody_else_can():
    def verdicts(**plans):
        return duties.verdicts(duties.fit_groups(plans), plans, duties.Holdings(), USUAL, "build")

    weak = plan(build_memory_limit="1G")
    assert verdicts(weak=weak, able=plan())["weak"]["problems"] == []
    alone = verdicts(weak=weak, never=plan(build_builder=False))
    assert "build_memory_limit is 1024 MB" in alone["weak"]["problems"][0]["cause"]
    assert "No host of the group" in alone["never"]["problems"][0]["cause"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["passes", "passes", "fails", "is lost"]), min_size=1, max_size=40), st.integers(1, 9))
def test_a_rollout_reaches_or_halts_every_host_and_tries_one_alone_until_one_has_passed(fates, size):
    waiting, passed = list(range(len(fates))), {}
    waves = rollout.most_waves(len(fates), lambda _: size)
    for number in range(1, waves + 1):
        wave, reason = rollout.next_wave(waiting, {str(host): ok for host, ok in passed.items()}, size, number == waves)
        assert len(wave) <= (0 if False in passed.values() else 40 if passed else 1)
        waiting = [] if reason else waiting[len(wave) :]
        passed.update({host: fates[host] == "passes" for host in wave if fates[host] != "is lost"})
    assert waiting == []
    assert set(fates) != {"passes"} or len(passed) == len(fates)


def test_the_lock_keeps_absent_hosts_and_notices_other_packages(tmp_path):
    [group] = duties.fit_groups({"a": plan()})
    manifest = {"key": group.key, "recipe": group.parts, "packages": ["six==1"], "files": {"x.whl": "1"}}
    lock.write_lock(
        tmp_path / "lock",
        lock.updated(lock.updated({}, [(group.name, manifest, ["a", "b"])]), [(group.name, manifest, ["a"])]),
    )
    locked = lock.read_lock(tmp_path / "lock")
    assert locked[group.name]["hosts"] == ["a", "b"]
    assert lock.drift(locked, group, "a", manifest) == []
    newer = {**manifest, "packages": ["six==2"], "files": {}}
    assert lock.drift(locked, group, "a", newer) == ["packages with six==2 and without six==1"]
    assert duties.round_of([group], duties.Holdings(lock=locked), USUAL)["a"]["pins"] == ["six==1"]


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "[]", '{"format": 1, "groups": {"a": {}}}', '{"format": 2}'])
def test_a_lock_that_cannot_be_read_is_named(tmp_path, text):
    (tmp_path / "lock").write_text(text)
    with pytest.raises(FleetError, match=str(tmp_path)):
        lock.read_lock(tmp_path / "lock")


def test_a_copy_that_breaks_off_stores_nothing(tmp_path):
    with (
        pytest.raises(FleetError, match="damaged"),
        store.new_entry(tmp_path / "entry", {"files": {"a": "0" * 64}, "links": {}, "modes": {}}) as folder,
    ):
        (folder / ("0" * 64)).write_text("the first half")
    assert list(tmp_path.iterdir()) == []


def test_settings_as_people_type_them():
    read = read_settings({"inventory_dir": "/fleet", "build_lock": "my lock", "build_batch": "25 %"}.get)
    assert (read.lock, read.batch_size(10), replace(read, batch="4").batch_size(10)) == (Path("/fleet/my lock"), 3, 4)
    for name, value in (("build_batch", "half"), ("build_together", "yes"), ("build_lock_update", "maybe")):
        with pytest.raises(FleetError, match=name):
            read_settings({name: value}.get)


@pytest.mark.parametrize(
    ("version", "url", "flag"),
    [
        ((0, 19, 2), "http://cache", "--remote_http_cache=http://cache"),
        ((0, 19, 2), "grpc://cache:1", "--remote_cache=cache:1"),
        ((6, 5, 0), "https://cache", "--remote_cache=https://cache"),
        ((6, 5, 0), "grpc://cache:1", "--remote_cache=grpc://cache:1"),
    ],
)
def test_a_cache_in_each_bazels_spelling(version, url, flag):
    assert remote.remote_flags(version, "remote_cache", url)[0] == flag


@pytest.mark.parametrize(
    ("tag", "fits"),
    [
        ("py2.py3-none-any", True),
        ("cp35-abi3-manylinux2014_aarch64", True),
        ("cp36-cp36m-linux_aarch64", True),
        ("cp37-abi3-linux_aarch64", False),
        ("cp36-cp36m-manylinux_2_28_aarch64", False),
        ("cp36-cp36m-musllinux_1_1_aarch64", False),
        ("cp36-cp36m-macosx_11_0_arm64", False),
        ("py2-none-any", False),
    ],
)
def test_wheel_tags_on_a_nano(tag, fits):
    python = {"path": "python3", "version": [3, 6], "abi": "cp36m"}
    assert (list(tag_problems("x.whl", [tag], python, "aarch64", "2.27")) == []) == fits
