"""Which results of release 0.2.0 answer a recipe. That release's own code gives its keys."""

import json
import os
import subprocess
import sys

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.rollouts.model import Version
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store import lock
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.shelf import Shelf
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.store import entry_name
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.store.versions import version_in
from support.boards import BOARDS, bazel_recipes, bring_tk1_files, draft_for, plan_for, recipe_for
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
    pairs = [(name, board) for name in bazel_recipes() for board in KINDS]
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
    assert set(bazel_recipes()) - same == {"demo", "tensorflow-2.21"}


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


def lock_of(manifest):
    """As that release wrote it."""
    entry = {name: manifest[name] for name in ("key", "recipe", "packages", "files")}
    return {entry_name(RECIPE, manifest["key"]): {**entry, "hosts": ["nano"]}}


def put(store, manifest):
    """The entry's name, and a lock that names it."""
    name = entry_name(RECIPE, manifest["key"])
    (store / name).mkdir()
    (store / name / "manifest.json").write_text(json.dumps({**manifest, "packages": []}))
    return name, lock_of(manifest)


def look_up(store, locked, identity, has_tree=False, can_build=True, on_hosts=()):
    """The answer, what the store has under its key, and the drift from the lock."""
    shelf = Shelf(store, locked)
    answer = shelf.answer(identity, "", on_hosts, has_tree, can_build)
    found = shelf.of_key(RECIPE, answer.key, "")
    gets = found[0].version if found else Version(key=answer.key)
    return answer, found, lock.drift(locked, identity, gets, "", "nano", [], answer.changes)


def test_a_former_result_counts_only_where_the_lock_names_it(tmp_path, manifest):
    (name, locked), identity = put(tmp_path, manifest), identity_with()
    answer, [found], drift = look_up(tmp_path, locked, identity)
    assert (found.entry, answer.note, drift) == (str(tmp_path / name), "", [])
    answer, found, _ = look_up(tmp_path, {}, identity)
    assert (answer.key, found) == (identity.key, [])
    assert f"stored {name}, which is not used" in answer.note
    assert "no lock file names it" in answer.note


@pytest.mark.parametrize(
    ("variables", "change"),
    [
        ({"tensorflow_startup_flags": "--batch"}, "startup_flags, which the key of release 0.2.0 left out"),
        ({"bazel_version": "0.25.2"}, "Bazel 0.25.2, not 0.26.1"),
    ],
)
def test_a_change_that_the_former_key_missed_is_named_and_built(tmp_path, manifest, variables, change):
    (_, locked), identity = put(tmp_path, manifest), identity_with(**variables)
    answer, found, drift = look_up(tmp_path, locked, identity)
    assert (answer.key, found, drift) == (identity.key, [], [change])
    assert change in answer.note


def test_a_change_of_a_recorded_input_is_named_and_built(tmp_path, manifest):
    (_, locked), identity = put(tmp_path, manifest), identity_with(tensorflow_compute_capability="6.2")
    assert look_up(tmp_path, locked, identity)[1:] == ([], ["compute_capability 6.2, not 5.3"])


def test_a_locked_result_that_no_host_has_is_built_again_with_its_packages(tmp_path, manifest):
    locked, identity = lock_of(manifest), identity_with()
    answer, *rest = look_up(tmp_path, locked, identity)
    assert (answer.key, rest) == (identity.key, [[], []])
    assert lock.packages_for(locked, identity) == ["six==1"]
    assert look_up(tmp_path, locked, identity, on_hosts=[version_in(manifest, "").name])[0].key == manifest["key"]


def test_the_lock_decides_between_a_former_result_and_a_present_one(tmp_path, manifest):
    (_, locked), identity = put(tmp_path, manifest), identity_with()
    put(tmp_path, {**manifest, "key": identity.key, "recipe": identity.parts})
    assert [look_up(tmp_path, one, identity)[0].key for one in (locked, {})] == [manifest["key"], identity.key]


def test_damage_to_a_former_result_matters_only_where_the_lock_names_it(tmp_path, manifest):
    _, locked = put(tmp_path, {**manifest, "files": {"gone": "0" * 64}})
    assert "gone is missing" in look_up(tmp_path, locked, identity_with())[1][0].damage.cause
    assert look_up(tmp_path, {}, identity_with())[1] == []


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
    answer, found, _ = look_up(tmp_path, locked, identity, has_tree, can_build)
    assert (bool(found), "it may lack files" in answer.note) == (is_used, not is_used)
