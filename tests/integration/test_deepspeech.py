"""The deepspeech role beyond its Molecule scenario: reruns, the 2018 layout and CUDA's stub."""

import shutil

import lab
import pytest
from lab import toolkits
from support import speech
from support.tasks import recap, run_playbook

pytestmark = pytest.mark.slow

# The miniature's host has no Python 3.6 and no gcc 7, and its wheel needs no scipy.
RECIPE_2018 = """
extends: deepspeech-2018
gcc_versions: ">=7"
python_versions: ">=3"
packages: [g++]
python_packages: [numpy, wheel]
python_constraints: []
fixups: []
"""


@pytest.fixture(scope="module")
def board():
    with lab.hosts(speech.host("speech")) as (host,):
        speech.give_wheels(host)
        yield host


@pytest.fixture
def recipe_2018(tmp_path):
    (tmp_path / "old.yml").write_text(RECIPE_2018)
    return tmp_path / "old.yml"


def succeeded(result):
    assert result.returncode == 0, result.stdout[-8000:]
    return result.stdout


def test_a_rerun_does_only_what_is_left_or_outdated(board):
    succeeded(run_playbook("build", [board], "--check", **speech.variables(build_recipe="deepspeech-0.9")))
    failure = speech.failure_of(speech.run_role(board, deepspeech_swig="/bin/false", deepspeech_decoder=False))
    assert "make (bindings) failed" in failure["msg"]
    objects = "find edgebuild/work/deepspeech-0.9/source/bazel-bin/ -name '*.o' -printf '%T@ %p\\n' | sort"
    built = board.run(objects).stdout
    assert built
    succeeded(speech.run_role(board))
    assert board.run(objects).stdout == built
    assert recap(succeeded(speech.run_role(board, "--check")))["speech"]["changed"] == 0

    decoder = "stat -c %y edgebuild/work/deepspeech-0.9/speech/native_client/ctcdecode/dist/*.whl"
    made = board.run(decoder).stdout
    succeeded(speech.run_role(board, deepspeech_extra_flags="--copt=-O0"))
    assert board.run(objects).stdout != built
    assert board.run(decoder).stdout == made
    board.run("cd .local/opt/deepspeech-0.9/current; cmp lib/libdeepspeech.so venv/lib/*/*/deepspeech/lib/*.so")


def test_the_summary_says_what_was_heard_or_that_inference_is_untested(board, tmp_path):
    def build(*arguments, **overrides):
        return run_playbook(
            "build", [board], *arguments, **speech.variables(build_recipe="deepspeech-0.9", **overrides)
        )

    summary = succeeded(build(deepspeech_model="")).rpartition("Tested on speech:")[2]
    assert "Inference is untested" in summary

    model = shutil.copy(speech.variables()["deepspeech_model"], tmp_path / "my model.pbmm")
    summary = succeeded(build(deepspeech_model=model)).rpartition("Tested on speech:")[2]
    assert f"The client heard: {speech.SENTENCE}" in summary
    assert f"The Python binding heard: {speech.SENTENCE}" in summary

    model.write_text(speech.LETTERS[::-1])
    failed = build(deepspeech_model=model)
    assert (failed.returncode, "but the sample says" in failed.stdout.partition("PLAY RECAP")[2]) == (2, True)


def test_the_2018_layout_with_its_op_library(board, recipe_2018):
    succeeded(speech.run_role(board, generation="2018", deepspeech_recipe=recipe_2018))
    installed = board.run("cd .local/opt/old/current; ls -d bin/* lib/*").stdout.split()
    libraries = ["lib/libctc_decoder_with_kenlm.so", "lib/libdeepspeech.so", "lib/libdeepspeech_utils.so"]
    assert installed == ["bin/deepspeech", "bin/generate_trie", *libraries]
    again = succeeded(speech.run_role(board, generation="2018", deepspeech_recipe=recipe_2018))
    assert recap(again)["speech"]["changed"] == 0


def test_model_model_in_the_archive_but_not_in_the_library(board, recipe_2018):
    rule = 'cc_library(name = "deepspeech", srcs = ["model.cc", "model.h"], deps = ["//tensorflow:core"])\n'
    result = speech.run_role(
        board,
        generation="2018",
        deepspeech_recipe=recipe_2018,
        deepspeech_fixups=[*speech.HIDDEN, {"name": "old rule", "files": ["native_client/BUILD"], "content": rule}],
        deepspeech_targets="//native_client:deepspeech",
    )
    [evidence] = speech.failure_of(result)["diagnosis"]["evidence"]
    assert evidence.startswith("DeepSpeech::Model::Model, DeepSpeech::Model::~Model, ")
    assert evidence.endswith("compiled into libdeepspeech.a with hidden visibility")


def test_a_cuda_build_links_through_the_stub_and_never_loads_it(tmp_path):
    recipe = tmp_path / "deepspeech-0.9.yml"
    recipe.write_text("{extends: deepspeech-0.9, requires: {cuda: '12'}, speech: {decoder: false}}")
    binds = [f"{toolkits.toolkit('12.0')}:/opt/cuda-12.0"]
    with lab.hosts(speech.host("gpu", binds=binds)) as (board,):
        speech.give_wheels(board)
        board.run("cd /usr/local; cp -a /opt/cuda-12.0 .; ln -s cuda-12.0 cuda; mkdir cuda/lib64/stubs", root=True)
        # The lab's toolkit comes without the stub, which is an empty library under the driver's name.
        stub = "gcc -shared -x c /dev/null -Wl,-soname,libcuda.so.1 -o /usr/local/cuda/lib64/stubs/libcuda.so"
        board.run(stub, root=True)
        gpu = {"deepspeech_compute_capability": "5.3", "deepspeech_cudnn_version": 8.2, "deepspeech_install": False}
        succeeded(speech.run_role(board, deepspeech_recipe=recipe, **gpu))
        folder = "edgebuild/work/deepspeech-0.9/speech/native_client"
        assert board.run(f"ls {folder}/python/dist").stdout == "deepspeech_gpu-0.0-cp39-cp39-linux_x86_64.whl\n"
        dynamic = board.run(f"readelf -d {folder}/deepspeech").stdout
        assert "[libcuda.so.1]" in dynamic
        assert "stubs" not in dynamic + board.run(f"readelf -d {folder}/python/build/lib/deepspeech/*.so").stdout
