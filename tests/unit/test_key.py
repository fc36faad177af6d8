"""What changes the build key, against the manual's list of what does not."""

import json
import re

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes import recipe_schema, speech_schema
from support.boards import BOARDS, job_for, like, plan_for

NANO, PC = "nano@32.7.1", "pc@ubuntu-18.04"
SOURCE = {"url": "https://example.org/a.tar.gz", "sha256": "a" * 64}
FIXUPS = [{"name": "mine", "files": ["a"], "content": "b"}]
# Another value for each key. `cuda`, `extends` and `speech` have their own below.
CHANGES = {
    "version": "2",
    "source": SOURCE,
    "unpack": ["tensorflow"],
    "fixups": FIXUPS,
    "extra_fixups": FIXUPS,
    "packages": ["libfoo-dev"],
    "compiler": "/usr/bin/gcc-6",
    "python": "2.7",
    "python_packages": ["numpy==1.18.5"],
    "python_constraints": ["six<2"],
    "python_downloads": [SOURCE],
    "python_requirements": ["six"],
    "virtualenv": False,
    "cudnn_version": "8.1",
    "cudnn_path": "/opt/cudnn",
    "compute_capability": "6.2",
    "configure": {"TF_NEED_MPI": "1"},
    "configure_creates": "configured",
    "keep_answers": True,
    "environment": {"LEVEL": "2"},
    "startup_flags": ["--host_jvm_args=-Dlevel=2"],
    "flags": ["--copt=-O1"],
    "cuda_flags": ["--copt=-O1"],
    "extra_flags": ["--copt=-O1"],
    "targets": ["//other"],
    "package_command": ["pack"],
    "artifacts": [{"files": "other/*.whl"}],
    "smoke_test": "native_client",
    "description": "Mine",
    "family": "mine",
    "companions": ["demo"],
    "cudnn": True,
    "release": "9.9",
    "requires": {"glibc": ">=2.20"},
    "variants": [{"when": {"bits": 32}, "flags": ["--copt=-O1"]}],
    "bazel_version": "0.25.2",
    "bazel_method": "bootstrap",
    "cuda_version": "10.0",
    "cuda_toolkit_source": SOURCE,
    "gcc_versions": ">=7",
    "python_versions": ">=3.6",
    "generated": ["version.h"],
    "disk": "1G",
    "memory": "1G",
}
SPEECH_CHANGES = {
    **dict.fromkeys(("describe", "tensorflow_describe", "library", "client", "bindings", "decoder"), "other"),
    **dict.fromkeys(("gpu_project", "swig", "model", "alphabet", "exports", "decoder_flags"), "other"),
    "source": SOURCE,
    "fixups": FIXUPS,
    "make_variables": {"LEVEL": "2"},
}
TOOLKITS = [{"path": f"/usr/local/cuda-{version}", "version": version} for version in ("10.2", "10.0")]


def left_out(cuda):
    section = (lab.REPOSITORY / "docs/fleet.md").read_text().split("### What the key leaves out")[1].split("\n#")[0]
    cells = [row.split("|")[1] for row in section.splitlines() if row.startswith("|")]
    return {name for cell in cells if not (cuda and "without CUDA" in cell) for name in re.findall(r"`(\w+)`", cell)}


def keys_of(engine):
    return [name for name, key in recipe_schema.KEYS.items() if engine in key.engines]


def identity(board=NANO, recipe="tensorflow-1.15", **variables):
    return plan_for(board, recipe, **variables).builds[-1].identity


def key(*arguments, **variables):
    return identity(*arguments, **variables).key


@pytest.fixture
def key_of(tmp_path):
    def of_a_file(**recipe):
        (tmp_path / "mine.yml").write_text(json.dumps(recipe))
        return key(like(NANO, cuda_toolkits=TOOLKITS), "mine.yml", inventory_dir=tmp_path)

    return of_a_file


@pytest.mark.parametrize("cuda", [False, True])
@pytest.mark.parametrize("base", ["tensorflow-1.15", "libtensorflow-1.15"])
@pytest.mark.parametrize("name", [name for name in keys_of("bazel") if name not in ("speech", "engine")])
def test_each_key_of_a_recipe_counts_unless_the_manual_leaves_it_out(key_of, tmp_path, name, base, cuda):
    (tmp_path / "between.yml").write_text(f"extends: {base}")
    usual, changes = {"extends": base, "cuda": cuda}, {**CHANGES, "cuda": not cuda, "extends": "between.yml"}
    chooses_a_wheels_pins = name in ("family", "release") and base == "tensorflow-1.15"
    counts = name not in left_out(cuda) or chooses_a_wheels_pins
    assert (key_of(**{**usual, name: changes[name]}) != key_of(**usual)) == counts


@pytest.mark.parametrize("name", ["engine", *(name for name in keys_of("make") if name not in keys_of("bazel"))])
def test_each_key_of_the_other_engines_counts_unless_the_manual_leaves_it_out(key_of, tmp_path, name):
    usual, mine = {"engine": "make", "source": SOURCE, "cuda": True}, tmp_path / "base.yml"
    mine.write_text(json.dumps(usual))
    changes = {"engine": "cmake", "subfolder": "src", "cmake_version": ">=3.20", "ccache": False, "cuda_proof": ["x"]}
    changes.update(configure_command=["./autogen.sh"], needs=["base.yml"])
    assert (key_of(**{**usual, name: changes[name]}) != key_of(**usual)) == (name not in left_out(cuda=True))


@pytest.mark.parametrize("name", speech_schema.READERS)
def test_each_key_of_speech_counts_unless_the_manual_leaves_it_out(key_of, name):
    changed = key_of(extends="deepspeech-0.9", speech={name: SPEECH_CHANGES[name]})
    assert (changed != key_of(extends="deepspeech-0.9")) == (name not in left_out(cuda=True))


@pytest.mark.parametrize(
    ("variable", "value", "counts"),
    [
        ("tensorflow_environment", {"MODEL": "https://example.org/get?version=%"}, True),
        ("tensorflow_configure", {"MODEL": "https://example.org/get?version=%"}, True),
        ("tensorflow_extra_flags", "--define=model=https://example.org/get?version=%", True),
        ("tensorflow_environment", {"USE_PROXY": "%"}, True),
        ("tensorflow_environment", {"API_TOKEN": "%"}, True),
        ("tensorflow_extra_flags", "--jobs=2 --copt=-O%", True),
        ("tensorflow_extra_flags", "-j2 -O%", True),
        ("bazel_version", "0.25.%", True),
        ("cuda_cudnn_source", {"url": "https://example.org/cudnn-v8.2.tgz", "sha256": "%" * 64}, True),
        ("tensorflow_environment", {"INDEX": "https://me:hunter%@example.org/simple"}, False),
        ("tensorflow_environment", {"INDEX": "https://example.org/get?version=1&token=%"}, False),
        ("tensorflow_extra_flags", "--define=index=https://user%:hunter%@example.org", False),
        ("tensorflow_environment", {"https_proxy": "http://proxy%", "NO_PROXY": "host%"}, False),
        ("tensorflow_extra_flags", "--jobs % --remote_cache=http://c% --disk_cache=/% --local_resources=%,1,1", False),
        ("tensorflow_source", {"git": "/srv/mirror%.git", "commit": "a" * 40}, False),
        ("build_memory_limit", "1%G", False),
    ],
)
def test_whether_a_part_of_a_variable_counts(variable, value, counts):
    one, other = (key(**{variable: json.loads(json.dumps(value).replace("%", digit))}) for digit in "12")
    assert (one != other) == counts


def test_a_proxy_and_resource_flags_count_no_more_than_their_absence():
    assert key(tensorflow_environment={"https_proxy": "http://a:b@c"}, tensorflow_extra_flags="--jobs 2") == key()


def test_what_a_result_must_fit_counts():
    boards = [NANO, "tx2@32.7.1", "nano@32.5.1", like(NANO, glibc="2.28"), like(NANO, architecture="x86_64")]
    assert len({key(board) for board in boards}) == len(boards)


@pytest.mark.parametrize(("recipe", "is_shared"), [("tensorflow-1.15", True), ("libtensorflow-1.15", False)])
def test_the_cpu_is_in_the_key_of_a_native_build_alone(recipe, is_shared):
    assert (key(like(PC, cpu="Zen"), recipe) == key(like(PC, cpu="Atom"), recipe)) == is_shared


@pytest.mark.parametrize("recipe", ["tensorflow-1.15", "deepspeech-0.9"])
def test_the_key_is_the_same_with_no_compiler_and_in_the_job(recipe):
    bare = like(NANO, gcc=None, compilers=[], cores=1, memory_mb=1900)
    assert key(NANO, recipe) == key(bare, recipe) == job_for(NANO, recipe).key


def test_on_an_unknown_distribution_too():
    unknown = {"distribution": {"id": "other", "version": "1"}}
    assert key(like(NANO, **unknown)) == key(like(NANO, gcc=None, compilers=[], **unknown))


def test_the_builders_folder_and_user_do_not_count():
    elsewhere, survey = like(NANO), BOARDS[NANO].survey
    folders = {name: {**folder, "path": f"/ssd/{name}"} for name, folder in survey["folders"].items()}
    elsewhere.survey = {**survey, "folders": folders, "user": {**survey["user"], "name": "b"}}
    assert key(elsewhere) == key()


def plan_with_compiler(name, version, path="/opt/cc/bin/cc"):
    board = like(NANO, named_compilers=[{"path": path, "name": name, "version": version}])
    return plan_for(board, "tensorflow-1.15", tensorflow_compiler=path)


def test_a_gcc_given_by_path_is_checked_against_cuda():
    assert "CUDA 10.2 refuses gcc 13.2.0" in plan_with_compiler("gcc", "13.2.0").problems[0].cause
    assert plan_with_compiler("gcc", "8.4.0").problems == plan_with_compiler("clang", "13.0.1").problems == ()


def test_the_key_has_what_a_compiler_is_and_not_its_path():
    def found(*compiler):
        return plan_with_compiler(*compiler).builds[0].identity

    assert found("gcc", "8.4.0").parts["compiler"] == "gcc 8"
    assert found("gcc", "8.4.0").key == found("gcc", "8.5.0", "/elsewhere/gcc").key
    assert len({found(*compiler).key for compiler in [("gcc", "8.4.0"), ("gcc", "6.5.0"), ("clang", "8.0.1")]}) == 3
