"""The deepspeech role's variables, and what the speech recipes make of them."""

import re
import subprocess

import pytest
import yaml
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes import recipe_files, speech_schema
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host
from lab.cache import call
from support.boards import draft_for, job_for, plan_for, steps_for

STUBS = "-L/usr/local/cuda/lib64 -L/usr/local/cuda/lib64/stubs"
RPATH = r"-Wl,-rpath,\$$ORIGIN/../lib"
NANO = "nano@32.7.1"


def causes(board, recipe, **variables):
    return " ".join(problem.cause for problem in plan_for(board, recipe, **variables).problems)


def test_a_newer_jetpack_never_gets_a_cpu_deepspeech_unasked():
    assert "CUDA >=10.1,<11, not 11.4" in causes("xavier@35.4.1", "deepspeech")
    steps = steps_for("xavier@35.4.1", "deepspeech", deepspeech_cuda="no")
    assert steps["compile"]["targets"][0] == "//native_client:libdeepspeech.so"
    assert "cuda" not in str([steps["compile"]["flags"], steps["client"]["argv"], steps["bindings"]["argv"]])


def test_the_plan_warns_of_untested_inference():
    assert "Inference will be untested" in " ".join(plan_for(NANO, "deepspeech-0.9").lines)


def test_tensorflows_variables_reach_a_speech_build_only_where_they_describe_the_host():
    variables = {"tensorflow_flags": "-c dbg", "tensorflow_targets": "//x", "tensorflow_compute_capability": "7.2"}
    job = job_for(NANO, "deepspeech-0.9", **variables)
    assert job == job_for(NANO, "deepspeech-0.9", deepspeech_compute_capability=7.2)
    assert job != job_for(NANO, "deepspeech-0.9")


def test_a_speech_build_has_its_own_memory_limit():
    assert "deepspeech_memory_limit is 1024 MB" in causes(NANO, "deepspeech-0.9", deepspeech_memory_limit="1G")
    assert "build_memory_limit is 1024 MB" in causes(NANO, "deepspeech-0.9", build_memory_limit="1G")
    assert causes(NANO, "tensorflow", deepspeech_memory_limit="1G") == ""
    limits = {"tensorflow_memory_limit": "1G", "build_memory_limit": "2G", "deepspeech_memory_limit": "9G"}
    steps = steps_for(NANO, "deepspeech-0.9", **limits)
    assert {steps[name]["memory_limit_mb"] for name in ("compile", "client", "bindings", "decoder")} == {9216}


def test_a_model_is_found_beside_the_inventory_and_rebuilds_nothing(tmp_path):
    (tmp_path / "my model.pbmm").touch()
    variables = {"inventory_dir": tmp_path, "build_store": "/store"}
    (build,) = plan_for(NANO, "deepspeech-0.9", deepspeech_model="my model.pbmm ", **variables).builds
    assert build.install.test_files == {"EDGEBUILD_SPEECH_MODEL": str(tmp_path / "my model.pbmm")}
    assert build.job == job_for(NANO, "deepspeech-0.9", **variables)


@pytest.mark.parametrize("off", [False, "no", "False"])
@pytest.mark.parametrize(("board", "recipe"), [(NANO, "deepspeech-0.9"), ("tx2@28.1", "deepspeech-2018")])
def test_the_decoder_can_be_left_out(board, recipe, off):
    steps = steps_for(board, recipe, deepspeech_decoder=off)
    assert set(steps_for(board, recipe)) - set(steps) == {"decoder"}
    assert "decode" not in str(steps["seal"]["artifacts"])


def test_a_users_make_variables_keep_what_the_link_needs():
    given = {"EXTRA_LDFLAGS": "-L/opt/sox/lib", "SOX_LDFLAGS": "-l:libsox.a"}
    step = steps_for(NANO, "deepspeech-0.9", deepspeech_make_variables=given)["client"]
    makefile = "SOX_LDFLAGS = upstream\n$(info $(value EXTRA_LDFLAGS)|$(SOX_LDFLAGS))\ndeepspeech:;"
    said = call(*step["argv"], "--file=-", input=makefile, env=step["environment"])
    assert f"{STUBS} {RPATH} -L/opt/sox/lib|-l:libsox.a\n" in said
    assert "libsox.a" not in str(step["argv"])


@pytest.mark.parametrize(
    ("recipe", "variables", "cause"),
    [
        ("deepspeech-0.9", {"deepspeech_model": "gone.pbmm"}, "gone.pbmm, which is no file on the controller"),
        ("deepspeech-0.9", {"deepspeech_exports": []}, "The build has no speech.exports"),
        ("deepspeech-0.9", {"deepspeech_virtualenv": "no"}, "needs a virtual environment"),
        ("deepspeech-0.9", {"deepspeech_source": {"git": "x", "commit": "v1"}}, "deepspeech_source.commit: 'v1'"),
        ("deepspeech-0.9", {"deepspeech_decoder": "yes"}, "deepspeech_decoder: 'yes' names no decoder"),
        ("stt-1.4", {"deepspeech_cuda": True}, "stt-1.4 cannot use CUDA"),
    ],
)
def test_preflight_names_a_mistake(recipe, variables, cause):
    assert cause in causes(NANO, recipe, **variables)


def test_a_name_that_setup_py_would_cut_is_refused(tmp_path):
    (tmp_path / "speech-Local.yml").write_text("extends: deepspeech-0.9")
    assert "at its '-L'" in causes(NANO, str(tmp_path / "speech-Local.yml"))


def test_a_recipe_changes_one_key_of_speech_and_mistakes_are_named(tmp_path):
    path = tmp_path / "mine.yml"
    path.write_text(f"extends: stt-1.4\r\nspeech:\r\n  source: {{path: fork.tgz, sha256: {'a' * 64}}}\r\n")
    settings = recipe_for_host(str(path), {}.get)["speech"]
    assert (settings["source"]["path"], settings["library"]) == (str(tmp_path / "fork.tgz"), "libstt.so")
    path.write_text("extends: stt-1.4\nspeech: {export: [a]}")
    with pytest.raises(FleetError, match=re.escape("mine.yml: speech has the unknown key 'export'")):
        recipe_for_host(str(path), {}.get)


def test_git_describes_the_two_trees_and_does_all_else_as_ever(tmp_path):
    script = job_for(NANO, "deepspeech-0.9").work["commands"]["git"].replace("/b/work/deepspeech-0.9", str(tmp_path))
    for folder in ("source", "speech/native_client", "output"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "source/native_client").symlink_to("../speech/native_client")

    def git(folder, *arguments):
        argv = ["sh", "-c", script, "git", *arguments]
        return subprocess.run(argv, cwd=tmp_path / folder, capture_output=True, text=True).stdout

    # What the published libdeepspeech.so prints.
    assert git("source", "describe", "--long", "--tags") == "v2.3.0-6-g23ad988\n"
    assert git("source/native_client", "describe", "--long", "--tags") == "v0.9.3-0-gf2e9c85\n"
    assert git("output", "describe") == ""
    assert git("source", "--version").startswith("git version")


def test_every_variable_that_is_read_is_documented():
    read = set()
    recipe_for_host("deepspeech-0.9", read.add)
    specs = yaml.safe_load((recipe_files.SHIPPED.parent / "roles/deepspeech/meta/argument_specs.yml").read_text())
    options = set(specs["argument_specs"]["main"]["options"])
    assert {f"deepspeech_{key}" for key in speech_schema.DEFAULTS} <= read
    assert {name for name in read if name.startswith("deepspeech_")} <= options


@pytest.mark.parametrize(
    ("variables", "program", "from_pypi", "from_apt"),
    [
        ({"deepspeech_python_packages": "numpy"}, "/b/work/deepspeech-0.9/venv/bin/swig", ["swig==4.0.2"], False),
        ({"deepspeech_python_packages": "numpy swig<5"}, "/b/work/deepspeech-0.9/venv/bin/swig", ["swig<5"], False),
        ({"deepspeech_swig": "/opt/swig"}, "/opt/swig", [], False),
        ({"deepspeech_decoder": "no"}, "/usr/bin/swig", [], True),
    ],
)
def test_the_swig_that_is_called_is_the_one_that_is_installed(variables, program, from_pypi, from_apt):
    draft = draft_for(NANO, "deepspeech-0.9", **variables)
    installed = steps_for(NANO, "deepspeech-0.9", **variables)["virtualenv"]["environment"]["EDGEBUILD_PACKAGES"]
    assert f"exec {program} " in draft.builds[0].job.work["commands"]["swig"]
    assert [package for package in installed.split() if "swig" in package] == from_pypi
    assert ("swig" in draft.packages) == from_apt
