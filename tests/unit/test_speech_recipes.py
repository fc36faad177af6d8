"""The exact commands of the speech recipes on the boards that they are for, and the deepspeech role's variables."""

import re
import subprocess

import pytest
import yaml
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes import recipe_files, speech_schema
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.inputs import recipe_for_host
from support.boards import job_for, plan_for

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
STATUS = "--workspace_status_command=bash native_client/bazel_workspace_status_cmd.sh"
STUBS = "-L/usr/local/cuda/lib64 -L/usr/local/cuda/lib64/stubs"
RPATH = r"-Wl,-rpath,\$$ORIGIN/../lib"
NANO = "nano@32.7.1"


def pins(job):
    return [f"{source['git']} {source['commit']}" for source in (job["speech"]["source"], job["source"])]


def make_commands(job):
    root = f"{job['work_dir']}/speech/"
    return {name: (step["chdir"].removeprefix(root), *step["argv"]) for name, step in job["speech"]["steps"].items()}


def installed(job):
    return [f"{artifact['files']} -> {artifact['into']}".strip() for artifact in job["artifacts"]]


def environment(work):
    return {"PATH": f"{work}/bin:{work}/venv/bin:{SYSTEM_PATH}"}


def answers(work, off, **others):
    python = {"PYTHON_BIN_PATH": f"{work}/venv/bin/python", "USE_DEFAULT_PYTHON_LIB_PATH": "1"}
    switches = {f"TF_{name}": "0" for name in off.split()}
    return {**environment(work), **python, "CC_OPT_FLAGS": "-Wno-sign-compare", **switches, **others}


def cuda_answers(capability, cuda, cudnn):
    return {
        "TF_NEED_CUDA": "1",
        "CUDA_TOOLKIT_PATH": "/usr/local/cuda",
        "CUDNN_INSTALL_PATH": "/usr/lib/aarch64-linux-gnu",
        "GCC_HOST_COMPILER_PATH": "/usr/bin/gcc",
        "TF_CUDA_CLANG": "0",
        "TF_CUDA_COMPUTE_CAPABILITIES": capability,
        "TF_CUDA_VERSION": cuda,
        "TF_CUDNN_VERSION": cudnn,
    }


def only_build(board, recipe, **variables):
    plan = plan_for(board, recipe, **variables)
    assert plan["problems"] == []
    [build] = plan["builds"]
    return build


def causes(board, recipe, **variables):
    return " ".join(problem["cause"] for problem in plan_for(board, recipe, **variables)["problems"])


@pytest.mark.parametrize(
    ("board", "gpu"),
    [
        ("nano@32.7.1", ("5.3", "10.2", "8")),
        ("tx1@32.7.1", ("5.3", "10.2", "8")),
        ("tx2@32.7.1", ("6.2", "10.2", "8")),
        ("xavier-nx@32.7.1", ("7.2", "10.2", "8")),
        ("xavier@32.7.1", ("7.2", "10.2", "8")),
        ("nano@32.5.1", ("5.3", "10.2", "8")),
    ],
)
def test_jetpack_4_gets_deepspeech_0_9_with_cuda(board, gpu):
    build, job, work = only_build(board, "deepspeech"), job_for(board, "deepspeech"), "/b/work/deepspeech-0.9"
    assert (build["role"], build["bazel"]) == ("deepspeech", {"version": "3.1.0", "method": "bootstrap", "jdk": 8})
    assert pins(job) == [
        "https://github.com/mozilla/DeepSpeech.git f2e9c85880dff94115ab510cde9ca4af7ee51c19",
        "https://github.com/mozilla/tensorflow.git 23ad988fcde60fb01f9533e95004bbc4877a9143",
    ]
    assert (job["python"], job["fixups"], job["environment"]) == ("/usr/bin/python3", [], environment(work))
    off = "DOWNLOAD_CLANG ENABLE_XLA NEED_MPI NEED_OPENCL_SYCL NEED_ROCM NEED_TENSORRT SET_ANDROID_WORKSPACE"
    assert job["configure"] == answers(work, off, **cuda_answers(*gpu))
    assert " ".join(job["flags"] + job["targets"]) == (
        f"{STATUS} --config=monolithic --compilation_mode=opt --copt=-O3 --copt=-D_GLIBCXX_USE_CXX11_ABI=0 "
        "--copt=-fvisibility=hidden --config=noaws --config=nogcp --config=nohdfs --config=nonccl --config=cuda "
        "//native_client:libdeepspeech.so //native_client:generate_scorer_package"
    )
    assert make_commands(job) == {
        "client": cuda_client(work),
        "bindings": cuda_bindings(work, "native_client/python"),
        "decoder": ("native_client/ctcdecode", "make", "bindings", *wheel_variables(work)),
    }
    assert installed(job) == [
        "bazel-bin/native_client/libdeepspeech.so -> lib",
        "native_client/deepspeech -> bin",
        "native_client/python/dist/*.whl ->",
        "native_client/ctcdecode/dist/*.whl ->",
        "bazel-bin/native_client/generate_scorer_package -> bin",
        "native_client/deepspeech.h -> include",
    ]
    assert job["smoke_environment"]["EDGEBUILD_EXPECT_GPU"] == "1"


@pytest.mark.parametrize(
    ("board", "gpu"),
    [
        ("tx1@24.2.1", ("5.3", "8.0", "5")),
        ("tx1@28.1", ("5.3", "8.0", "6")),
        ("tx2@28.1", ("6.2", "8.0", "6")),
        ("tx2@28.2.1", ("6.2", "9.0", "7")),
    ],
)
def test_an_early_tx1_or_tx2_gets_deepspeech_2018_with_cuda(board, gpu):
    build, job, work = only_build(board, "deepspeech"), job_for(board, "deepspeech"), "/b/work/deepspeech-2018"
    assert build["bazel"] == {"version": "0.5.4", "method": "bootstrap", "jdk": 8}
    assert pins(job) == [
        "https://github.com/mozilla/DeepSpeech.git a7415adb0bec78bf3dfb8797933ec436c62514dc",
        "https://github.com/mozilla/tensorflow.git 725825298e7654f2f799c96cb5a65c5114361b31",
    ]
    assert ([fixup["name"] for fixup in job["fixups"]], job["environment"]) == (["numa-node"], environment(work))
    off = "ENABLE_XLA NEED_GCP NEED_GDR NEED_HDFS NEED_MPI NEED_OPENCL NEED_S3 NEED_VERBS"
    assert job["configure"] == answers(work, off, TF_NEED_JEMALLOC="1", **cuda_answers(*gpu))
    assert " ".join(job["flags"] + job["targets"]) == (
        "--config=monolithic --compilation_mode=opt --copt=-O3 --copt=-fvisibility=hidden --config=cuda "
        "//native_client:libdeepspeech.so //native_client:deepspeech_utils //native_client:generate_trie"
    )
    assert make_commands(job) == {"client": cuda_client(work), "bindings": cuda_bindings(work, "native_client")}
    assert job["speech"]["decoder_library"] == {
        "targets": ["//native_client:libctc_decoder_with_kenlm.so"],
        "flags": [
            "--compilation_mode=opt",
            "--copt=-O3",
            "--platform_suffix=decoder",
            "--symlink_prefix=bazel-decoder-",
        ],
    }
    assert "bazel-decoder-bin/native_client/libctc_decoder_with_kenlm.so -> lib" in installed(job)


@pytest.mark.parametrize(
    ("board", "architecture"),
    [
        ("orin@36.4.3", "aarch64"),
        ("xavier@35.4.1", "aarch64"),
        ("pi4@debian-11", "aarch64"),
        ("pc@ubuntu-22.04", "x86_64"),
    ],
)
def test_stt_1_4(board, architecture):
    build, job, work = only_build(board, "stt"), job_for(board, "stt-1.4"), "/b/work/stt-1.4"
    assert (build["bazel"]["version"], build["bazel"]["method"]) == ("5.0.0", "binary")
    assert pins(job) == [
        "https://github.com/coqui-ai/STT.git fcec06bdd89f6ae68e2599495e8471da5e5ba45e",
        "https://github.com/coqui-ai/tensorflow.git f8242ebc005f6195b67d58349724e608d4fe45da",
    ]
    assert job["configure"] == answers(work, "DOWNLOAD_CLANG NEED_CUDA NEED_ROCM SET_ANDROID_WORKSPACE")
    assert " ".join(job["flags"] + job["targets"]) == (
        f"{STATUS} --compilation_mode=opt --copt=-D_GLIBCXX_USE_CXX11_ABI=0 "
        "//native_client:libstt.so //native_client:libkenlm.so //native_client:generate_scorer_package"
    )
    wheel = wheel_variables(work, architecture)
    assert make_commands(job) == {
        "client": (*client(work, "stt"), f"EXTRA_LDFLAGS={RPATH}"),
        "bindings": ("native_client/python", "make", "bindings-clean", "bindings", *wheel),
        "decoder": ("native_client/ctcdecode", "make", "bindings", *wheel),
    }


def client(work, name):
    variables = ("TARGET=host", f"TFDIR={work}/source", "SOX_CFLAGS=", "SOX_LDFLAGS=-lsox")
    return ("native_client", "make", "--always-make", name, *variables)


def cuda_client(work):
    return (*client(work, "deepspeech"), f"EXTRA_LDFLAGS={STUBS} {RPATH}", "EXTRA_LIBS=-lcudart -lcuda")


def wheel_variables(work, architecture="aarch64"):
    tag = f"PYTHON_PLATFORM_NAME=--plat-name linux_{architecture}"
    return ("TARGET=host", f"TFDIR={work}/source", f"SWIG_ROOT={work}", tag)


def cuda_bindings(work, folder):
    cuda = (f"EXTRA_LDFLAGS={STUBS}", "EXTRA_LIBS=-lcudart -lcuda", "SETUP_FLAGS=--project_name deepspeech-gpu")
    return (folder, "make", "bindings-clean", "bindings", *wheel_variables(work), *cuda)


def test_make_uses_the_compiler_that_bazel_does():
    plan, job = plan_for(NANO, "stt-1.4"), job_for(NANO, "stt-1.4")
    assert {"g++-8", "make", "libsox-dev"} <= set(plan["packages"])
    for step in job["speech"]["steps"].values():
        assert {"CC=/usr/bin/gcc-8", "CXX=/usr/bin/g++-8"} <= set(step["argv"])


def test_a_newer_jetpack_never_gets_a_cpu_deepspeech_unasked():
    assert "CUDA >=10.1,<11, not 11.4" in causes("xavier@35.4.1", "deepspeech")
    job = job_for("xavier@35.4.1", "deepspeech", deepspeech_cuda="no")
    assert only_build("xavier@35.4.1", "deepspeech", deepspeech_cuda="no")["name"] == "deepspeech-0.9"
    assert "cuda" not in str(job["flags"]) + str(job["speech"]["steps"])


def test_the_plan_fetches_both_trees_and_warns_of_untested_inference():
    plan = plan_for(NANO, "deepspeech-0.9")
    assert [source["git"][19:] for source in plan["downloads"] if "git" in source] == [
        "mozilla/tensorflow.git",
        "mozilla/DeepSpeech.git",
    ]
    assert "Inference will be untested" in plan["builds"][0]["later_steps"][-1]


def test_tensorflows_variables_reach_a_speech_build_only_where_they_describe_the_host():
    variables = {"tensorflow_flags": "-c dbg", "tensorflow_targets": "//x", "tensorflow_compute_capability": "7.2"}
    job = job_for(NANO, "deepspeech-0.9", **variables)
    assert job["digest"] == job_for(NANO, "deepspeech-0.9", deepspeech_compute_capability=7.2)["digest"]
    assert job["digest"] != job_for(NANO, "deepspeech-0.9")["digest"]


def test_a_model_is_found_beside_the_inventory_and_rebuilds_nothing(tmp_path):
    (tmp_path / "my model.pbmm").touch()
    job = job_for(NANO, "deepspeech-0.9", inventory_dir=tmp_path, deepspeech_model="my model.pbmm ")
    on_host = "/b/work/deepspeech-0.9/model/my model.pbmm"
    assert job["speech"]["uploads"] == [{"src": str(tmp_path / "my model.pbmm"), "dest": on_host}]
    assert job["smoke_environment"]["EDGEBUILD_SPEECH_MODEL"] == on_host
    assert job["digest"] == job_for(NANO, "deepspeech-0.9")["digest"]


@pytest.mark.parametrize("off", [False, "no", "False"])
@pytest.mark.parametrize(("board", "recipe"), [(NANO, "deepspeech-0.9"), ("tx2@28.1", "deepspeech-2018")])
def test_the_decoder_can_be_left_out(board, recipe, off):
    job = job_for(board, recipe, deepspeech_decoder=off)
    assert (list(job["speech"]["steps"]), job["speech"]["decoder_library"]) == (["client", "bindings"], None)
    assert "decode" not in str(job["artifacts"])


def test_a_users_make_variables_keep_what_the_link_needs():
    given = {"EXTRA_LDFLAGS": "-L/opt/sox/lib", "SOX_LDFLAGS": "-l:libsox.a"}
    argv = job_for(NANO, "deepspeech-0.9", deepspeech_make_variables=given)["speech"]["steps"]["client"]["argv"]
    assert {f"EXTRA_LDFLAGS={STUBS} {RPATH} -L/opt/sox/lib", "SOX_LDFLAGS=-l:libsox.a"} <= set(argv)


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
    script = job_for(NANO, "deepspeech-0.9")["commands"]["git"].replace("/b/work/deepspeech-0.9", str(tmp_path))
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
    job = job_for(NANO, "deepspeech-0.9", **variables)
    assert f"exec {program} " in job["commands"]["swig"]
    assert [package for package in job["python_packages"] if "swig" in package] == from_pypi
    assert ("swig" in plan_for(NANO, "deepspeech-0.9", **variables)["packages"]) == from_apt
