"""Which results of release 0.2.0 answer a recipe. That release's own code gives its keys."""

import json
import os
import subprocess
import sys

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import shipped_names
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import lock
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.lookup import look_up
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.store import entry_name
from support.boards import BOARDS, bring_tk1_files, draft_for, plan_for, recipe_for
from support.release import release

NANO, RECIPE = "nano@32.7.1", "tensorflow-1.15"
# One of each kind for which some recipe has a variant.
KINDS = (
    *("tk1@21.5", "tx1@23.2", "tx1@24.2.1", "tx2@28.1", "nano@32.3.1", NANO, "xavier@35.4.1", "orin@36.4.3"),
    *("pi3@debian-10", "pi4@debian-11", "server@ubuntu-18.04", "pc@ubuntu-18.04", "pc@ubuntu-22.04"),
)
ASK = """
import json, sys
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.fitting import fit_recipe
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.inputs import recipe_for_host
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.plan import Planner

def answer(name, board, survey, variables):
    planner = Planner(board, survey, variables.get)
    planner.add(name)
    if not planner.plan["problems"]:
        return {**planner.plan["builds"][0], "fitted": fit_recipe(recipe_for_host(name, variables.get), board, survey)}

json.dump([answer(*question) for question in json.load(sys.stdin)], sys.stdout)
"""
A53_FLAG = "--linkopt=-mno-fix-cortex-a53-843419"
MISSED = ("packages", "startup_flags", "keep_answers", "python_downloads", "virtualenv", "cudnn_path", "python")


@pytest.fixture(scope="module")
def ask_the_release():
    folder = release()

    def ask(*questions):
        """Its build for each recipe, board and variables, or None where it refuses."""
        asked = [(name, BOARDS[board].board, BOARDS[board].survey, variables) for name, board, variables in questions]
        options = {"env": {**os.environ, "PYTHONPATH": str(folder / "collections")}, "cwd": folder, "text": True}
        return json.loads(subprocess.check_output([sys.executable, "-c", ASK], input=json.dumps(asked), **options))

    return ask


@pytest.fixture(scope="module")
def shipped(ask_the_release, tmp_path_factory):
    """For each recipe and board that the release could build, its build, and today's identity and recipe."""
    brought = bring_tk1_files(tmp_path_factory.mktemp("files"))
    pairs = [(name, board) for name in shipped_names() for board in KINDS]
    answers = zip(pairs, ask_the_release(*[(*pair, brought) for pair in pairs]), strict=True)
    return {
        (name, board): (then, draft_for(board, name, **brought).builds[0].identity, recipe_for(board, name, **brought))
        for (name, board), then in answers
        if then
    }


def test_a_shipped_recipe_has_its_former_key_unless_it_has_changed(shipped):
    same = set()
    for (name, board), (then, identity, now) in shipped.items():
        has_changed = name == "demo" or (A53_FLAG in now["flags"] and A53_FLAG not in then["fitted"]["flags"])
        assert has_changed or identity.former_parts == then["key_parts"], (name, board)
        assert (identity.former_key != then["key"]) == has_changed, (name, board)
        same |= set() if has_changed else {name}
    assert set(shipped_names()) - same == {"demo", "tensorflow-2.21"}


def test_the_missed_inputs_of_shipped_recipes_are_as_that_release_shipped_them(shipped):
    """identity.py compares with today's recipes, so one that changes such an input must be taught to it."""
    for (name, board), (then, identity, now) in shipped.items():
        then = then["fitted"]
        if now["speech"] and not now["speech"]["swig"]:
            # The system's SWIG gave way to PyPI's, since it could not build the decoder on some boards.
            now = {**now, "packages": [*now["packages"], "swig"], "python_packages": now["python_packages"][:-1]}
        assert identity.missed == (), (name, board)
        for key in (*MISSED, "python_packages", "python_constraints", "cuda_toolkit_source", "configure"):
            arranged = sorted if key == "packages" else lambda value: value
            assert arranged(now[key]) == arranged(then[key]), (name, board, key)


def identity_with(**variables):
    return plan_for(NANO, RECIPE, **variables).builds[0].identity


SETTINGS = [
    ({"tensorflow_extra_flags": "--copt=-O1 --jobs 2", "tensorflow_compiler": "/usr/bin/gcc-6"}, ()),
    ({"tensorflow_environment": {"INDEX": "https://me:hunter2@example.org", "https_proxy": "http://proxy"}}, ()),
    ({"tensorflow_artifacts": [{"files": "lib.so"}], "tensorflow_smoke_test": "libtensorflow"}, ()),
    ({"tensorflow_startup_flags": "--batch"}, ("startup_flags",)),
    ({"tensorflow_packages": "g++"}, ("packages",)),
    ({"tensorflow_keep_answers": True}, ("keep_answers",)),
    ({"tensorflow_cudnn_path": "/opt/cudnn"}, ("cudnn_path",)),
    ({"tensorflow_environment": {"USE_PROXY": "1"}}, ("environment",)),
    ({"tensorflow_configure": {"MODEL": "https://example.org/get?version=2"}}, ("configure",)),
    ({"tensorflow_extra_flags": "--define=model=https://example.org/get?version=2"}, ("flags",)),
]


def test_a_users_settings_give_the_former_key_too_and_those_that_it_missed_are_named(ask_the_release):
    answers = ask_the_release(*[(RECIPE, NANO, variables) for variables, _ in SETTINGS])
    for (variables, missed), then in zip(SETTINGS, answers, strict=True):
        identity = identity_with(**variables)
        assert (identity.former_key, identity.missed) == (then["key"], missed), variables


@pytest.fixture(scope="module")
def manifest(ask_the_release):
    (then,) = ask_the_release((RECIPE, NANO, {}))
    rest = {"files": {}, "executables": [], "packages": ["six==1"], "libraries": {}, "builder": {"name": "nano"}}
    return {"format": 1, "key": then["key"], "recipe": then["key_parts"], "bazel": "0.26.1", "stored_at": "", **rest}


def put(store, manifest):
    """The entry's name, and a lock that names it."""
    name = entry_name(RECIPE, manifest["key"])
    (store / name).mkdir()
    (store / name / "manifest.json").write_text(json.dumps({**manifest, "packages": []}))
    return name, lock.updated({}, [(name, manifest, ["nano"])])


def test_a_former_result_counts_only_where_the_lock_names_it(tmp_path, manifest):
    (name, locked), identity = put(tmp_path, manifest), identity_with()
    used = look_up(tmp_path, locked, identity, False, True)
    assert (used.name, used.manifest["key"], used.note) == (name, manifest["key"], "")
    assert lock.drift(locked, identity, used, "nano", []) == []
    passed_over = look_up(tmp_path, {}, identity, False, True)
    assert (passed_over.name, passed_over.manifest) == (entry_name(RECIPE, identity.key), None)
    assert f"stored {name}, which is not used" in passed_over.note
    assert "no lock file names it" in passed_over.note


@pytest.mark.parametrize(
    ("variables", "change"),
    [
        ({"tensorflow_startup_flags": "--batch"}, "startup_flags, which the key of release 0.2.0 left out"),
        ({"bazel_version": "0.25.2"}, "Bazel 0.25.2, not 0.26.1"),
    ],
)
def test_a_change_that_the_former_key_missed_is_named_and_built(tmp_path, manifest, variables, change):
    (_, locked), identity = put(tmp_path, manifest), identity_with(**variables)
    holding = look_up(tmp_path, locked, identity, False, True)
    assert (holding.name, holding.manifest) == (entry_name(RECIPE, identity.key), None)
    assert change in holding.note
    assert lock.drift(locked, identity, holding, "nano", []) == [change]


def test_a_change_of_a_recorded_input_is_named_and_built(tmp_path, manifest):
    (_, locked), identity = put(tmp_path, manifest), identity_with(tensorflow_compute_capability="6.2")
    holding = look_up(tmp_path, locked, identity, False, True)
    assert holding.manifest is None
    assert lock.drift(locked, identity, holding, "nano", []) == ["compute_capability 6.2, not 5.3"]


def test_a_locked_result_that_is_gone_is_built_again_with_its_packages(tmp_path, manifest):
    locked, identity = lock.updated({}, [(entry_name(RECIPE, manifest["key"]), manifest, ["nano"])]), identity_with()
    holding = look_up(tmp_path, locked, identity, False, True)
    assert (holding.manifest, lock.drift(locked, identity, holding, "nano", [])) == (None, [])
    assert lock.packages_for(locked, identity) == ["six==1"]


def test_the_lock_decides_between_a_former_result_and_a_present_one(tmp_path, manifest):
    (former, locked), identity = put(tmp_path, manifest), identity_with()
    present, _ = put(tmp_path, {**manifest, "key": identity.key, "recipe": identity.parts})
    assert [look_up(tmp_path, names, identity, False, True).name for names in (locked, {})] == [former, present]


def test_damage_to_a_former_result_matters_only_where_the_lock_names_it(tmp_path, manifest):
    _, locked = put(tmp_path, {**manifest, "files": {"gone": "0" * 64}})
    assert "gone is missing" in look_up(tmp_path, locked, identity_with(), False, True).damage.cause
    assert look_up(tmp_path, {}, identity_with(), False, True).damage is None


@pytest.mark.parametrize(
    ("files", "has_tree", "can_build", "is_used"),
    [
        ("*/lib.so", False, True, True),
        ("*/lib.so", True, True, False),
        ("include/**", False, True, False),
        ("include/**", False, False, True),
    ],
)
def test_a_result_that_may_lack_files_is_built_again(tmp_path, manifest, files, has_tree, can_build, is_used):
    identity = identity_with(tensorflow_artifacts=[{"files": files}])
    _, locked = put(tmp_path, {**manifest, "key": identity.former_key, "recipe": identity.former_parts})
    holding = look_up(tmp_path, locked, identity, has_tree, can_build)
    assert (holding.manifest is not None, "it may lack files" in holding.note) == (is_used, not is_used)
