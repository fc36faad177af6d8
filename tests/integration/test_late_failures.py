"""Late failures, planted in llama.cpp (CMake) and TensorFlow Lite (Bazel). build.yml meets each of them early."""

import json
import re
from pathlib import Path

import lab
import pytest
from lab import cuda_full
from support import speech, terminal, whole

pytestmark = pytest.mark.slow

# Of the whole builds, by Ninja's log and by a compiler that counts.
LLAMA, LLAMA_WITH_CUDA, TFLITE = 203, 353, 203
QUANTIZE, LITE = "tools/quantize/CMakeLists.txt", "tensorflow/lite/c/BUILD"
NOWHERE = "http://127.0.0.1:9/table.tar.gz"


def edit(file, find, replace):
    return {"name": f"planted in {file}", "files": [file], "find": find, "replace": replace}


def new_file(file, content):
    return {"name": f"planted {file}", "files": [file], "content": content}


def in_quantize(text):
    """In one of llama.cpp's last programs."""
    line = "add_executable(${TARGET} main.cpp)"
    return edit(QUANTIZE, line, f"{line}\n{text}")


def last_library(attributes, more=""):
    """A library of TensorFlow Lite's that stands on all the rest."""
    rule = f'cc_library(name = "last", deps = [":c_api"], alwayslink = True, {attributes})\n{more}\n'
    start = 'tflite_cc_shared_object(\n    name = "tensorflowlite_c",'
    script = '":version_script.lds",\n'
    return [edit(LITE, start, rule + start), edit(LITE, script, script + '":last",\n')]


def objects(host):
    found = host.run("find edgebuild/work -name '*.o' -not -path '*/CMakeFiles/[0-9]*'", check=False).stdout.split()
    return [path for path in found if re.search(r"/(_objs|CMakeFiles)/", path)]


def meets_early(host, compiles, variables, *expected):
    output = terminal.run("build", [host], expect=2, **variables)
    told = output.partition("\nFLEET ")[2]
    print(f"{len(objects(host))} of {compiles} compiles\n{told}")
    for words in expected:
        assert words in told
    assert len(objects(host)) < 0.05 * compiles


def llama(name="llama-cpp", **settings):
    return {**whole.CASES[name].variables(), **{f"llama_cpp_{key}": value for key, value in settings.items()}}


def tflite(**settings):
    return {**whole.tflite_variables(), **{f"tensorflow_{key}": value for key, value in settings.items()}}


@pytest.fixture
def board():
    with lab.hosts(lab.Spec("first", packages=["g++"])) as (host,):
        yield host


@pytest.fixture
def cuda_board():
    with lab.hosts(whole.CASES["llama-cpp-cuda"].specs()[0]) as (host,):
        host.run(cuda_full.SET_UP, root=True)
        yield host


@pytest.fixture
def bazel_board():
    with lab.hosts(whole.tensorflow_host(binds=[cuda_full.bind()])) as (host,):
        yield host


UNDER_CMAKE = {
    "a flag for another processor": (
        {"extra_fixups": [in_quantize("target_compile_options(${TARGET} PRIVATE -mfpu=neon)")]},
        ["tools/quantize/main.cpp", "-mfpu=neon", "a flag or a header for another processor"],
    ),
    "a missing library": (
        {"extra_fixups": [in_quantize("target_link_libraries(${TARGET} PRIVATE hdf5)")]},
        ["The link of llama-quantize", "cannot find -lhdf5", "llama_cpp_packages"],
    ),
    "a dead download": (
        {
            "extra_fixups": [
                in_quantize(
                    f"include(ExternalProject)\nExternalProject_Add(table URL {NOWHERE} CONFIGURE_COMMAND true)\n"
                    "add_dependencies(${TARGET} table)"
                )
            ]
        },
        [NOWHERE, "build_mirror"],
    ),
    "a wrong target": ({"targets": ["llama-server", "llama-qantize"]}, ["unknown target 'llama-qantize'"]),
    "an edit of a header": (
        {
            "extra_fixups": [
                edit(
                    "tools/server/server-http.h", "<atomic>", "<atomic>\n#include <unistd.h>\nstatic long gettid(void);"
                )
            ]
        },
        ["server-http.h", "gettid"],
    ),
    "a broken generator": (
        {
            "extra_fixups": [
                new_file("tools/quantize/table.py", "import numpy\n"),
                in_quantize(
                    "add_custom_command(OUTPUT table.h COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/table.py)\n"
                    "target_sources(${TARGET} PRIVATE table.h)"
                ),
            ]
        },
        ["table.py needs the Python module numpy", "llama_cpp_python_packages"],
    ),
    "a missing program and module": (
        {"package_command": ["sh", "-c", "patchelf --shrink-rpath bin/llama-server && python3 -m build"]},
        ["2 problems", "needs the program patchelf", "needs the Python module build"],
    ),
}
UNDER_BAZEL = {
    "a missing library": (
        {"extra_fixups": last_library('linkopts = ["-lhdf5"]')},
        ["The link of libtensorflowlite_c.so", "cannot find -lhdf5"],
    ),
    "a missing header": (
        {
            "extra_fixups": last_library('srcs = ["last.cc"]')
            + [new_file("tensorflow/lite/c/last.cc", "#include <Python.h>\n")]
        },
        ["Python.h: No such file"],
    ),
    "a dead download": (
        {
            "extra_fixups": [
                *last_library('data = ["@table//:all_files"]'),
                edit(
                    "WORKSPACE",
                    "tf_workspace0()",
                    f'tf_workspace0()\nhttp_archive(name = "table", url = "{NOWHERE}", sha256 = "{"0" * 64}")',
                ),
            ]
        },
        ["127.0.0.1:9", "build_mirror"],
    ),
    "an edit that does not compile": (
        {"extra_fixups": [edit("tensorflow/lite/kernels/zeros_like.cc", "NumElements(input)", "NumElements(inptu)")]},
        ["zeros_like.cc", "inptu"],
    ),
    "a compiler that nvcc rejects": (
        {
            "extra_fixups": [
                new_file("tensorflow/lite/c/twice.cu", "__global__ void twice(int *n) { *n *= 2; }\n"),
                *last_library(
                    'srcs = ["twice.o"]',
                    f'genrule(name = "kernel", srcs = ["twice.cu"], outs = ["twice.o"], '
                    f'cmd = "{cuda_full.PATH}/bin/nvcc -ccbin /usr/bin/g++-14 -Xcompiler -fPIC -c $< -o $@")',
                ),
            ]
        },
        ["unsupported GNU version", "tensorflow_compiler"],
    ),
    "an artifact that no target makes": (
        {"artifacts": [{"files": "bazel-bin/tensorflow/lite/libtensorflowlite.so", "into": "lib"}]},
        ["matches the artifact bazel-bin/tensorflow/lite/libtensorflowlite.so"],
    ),
}


@pytest.mark.parametrize("name", UNDER_CMAKE)
def test_under_cmake(board, name):
    settings, expected = UNDER_CMAKE[name]
    meets_early(board, LLAMA, llama(**settings), *expected)


@pytest.mark.parametrize("name", UNDER_BAZEL)
def test_under_bazel(bazel_board, name):
    settings, expected = UNDER_BAZEL[name]
    meets_early(bazel_board, TFLITE, tflite(**settings), *expected)


def test_an_architecture_that_nvcc_does_not_know(cuda_board):
    line = "target_link_libraries(ggml-cuda PRIVATE ${CMAKE_DL_LIBS})"
    fixup = edit(
        "ggml/src/ggml-cuda/CMakeLists.txt",
        line,
        f"{line}\nset_property(TARGET ggml-cuda PROPERTY CUDA_ARCHITECTURES 120)",
    )
    variables = llama("llama-cpp-cuda", extra_fixups=[fixup])
    meets_early(cuda_board, LLAMA_WITH_CUDA, variables, "Unsupported gpu architecture 'compute_120'", "cuda_version")


def test_cuda_switched_off(cuda_board):
    variables = llama("llama-cpp-cuda", cuda_flags=["-DGGML_CUBLAS_ON=1"])
    meets_early(cuda_board, LLAMA_WITH_CUDA, variables, "configured without CUDA")


def test_a_driver_that_does_not_match(cuda_board):
    """The toolkit's stub is the driver, and a script says that there is a GPU."""
    cuda_board.run("cat > /usr/bin/nvidia-smi; chmod 755 /usr/bin/nvidia-smi", root=True, input="#!/bin/sh\necho 8.7\n")
    meets_early(cuda_board, LLAMA_WITH_CUDA, llama("llama-cpp-cuda"), "does not run on this host's GPU", "CUDA: ")


def test_h5py_without_its_cython():
    """pip is told to use PEP 517, under which h5py 2.10 does not ask for Cython, and has no wheel, as on a Nano."""
    spec = whole.tensorflow_host(python="3.6", packages=[*whole.tflite.HOST_PACKAGES, "libhdf5-dev", "pkg-config"])
    variables = tflite(python_packages=["numpy", "wheel"], python_requirements=["h5py==2.10.0"], python="3.6")
    variables.update(tensorflow_package_command=["python", "-m", "wheel", "version"])
    variables.update(tensorflow_artifacts=[{"files": "dist/*.whl"}])
    with lab.hosts(spec) as (host,):
        host.run("printf '[wheel]\\nuse-pep517 = true\\nno-binary = h5py\\n' >> /etc/pip.conf", root=True)
        meets_early(host, TFLITE, variables, "h5py", "Cython")


def test_jetpack_4s_swig():
    """DeepSpeech's own source cannot be had here, so the decoder is the miniature's, with the real one's map."""
    wrapped = "%include <std_string.i>\n%include <std_unordered_map.i>\n"
    wrapped += "%template(Boosts) std::unordered_map<std::string, float>;\n%inline"
    fixups = [
        edit("native_client/ctcdecode/rule.i", "%inline", wrapped),
        edit("native_client/ctcdecode/setup.py", '["rule.i"]', '["rule.i"], swig_opts=["-c++"]'),
    ]
    packages = ["numpy<2", "wheel==0.33.6", "setuptools==45.0.0", "swig==3.0.12"]
    variables = speech.variables(
        build_recipe="deepspeech-0.9", deepspeech_fixups=fixups, deepspeech_python_packages=packages
    )
    with lab.hosts(speech.host("first")) as (host,):
        meets_early(host, 1, variables, "make (decoder) failed", "rule_wrap.cpp")


def test_a_unit_that_cannot_fit(board, tmp_path):
    """An earlier run with more memory has measured it."""
    (recipe := tmp_path / "llama.yml").write_text(json.dumps({"extends": "llama-cpp-f5e6915", "memory": "200M"}))
    touch = edit("tools/server/server-context.cpp", '#include "server-context.h"', '#include "server-context.h" ')
    terminal.run("rehearse", [board], **{**llama(extra_fixups=[touch]), "build_recipe": recipe})
    board.run("rm -r edgebuild")
    variables = {**llama(), "build_recipe": recipe, "build_memory_limit": "400M"}
    meets_early(board, LLAMA, variables, "server-context.cpp.o cannot fit", "build_memory_limit")


def test_a_graph_that_is_too_large_for_the_disk(tmp_path):
    """That is an extrapolation, so the build goes on, and the warning comes at once."""
    (recipe := tmp_path / "llama.yml").write_text(json.dumps({"extends": "llama-cpp-f5e6915", "disk": "500M"}))
    variables = {**llama(extra_flags=["-DCMAKE_CXX_FLAGS_RELEASE=-O0 -g3"]), "build_recipe": recipe}
    spec = lab.Spec(
        "first", packages=["g++"], tmpfs=["/srv/small:size=900m"], vars={"build_dir": "/srv/small/edgebuild"}
    )
    with lab.hosts(spec) as (host,), terminal.started("build", [host], **variables) as running:
        running.wait_until(lambda: "rehearsal: warning: Going by" in running.output)
        journal = Path("/srv/small/edgebuild/runs/llama-build/journal.jsonl")
        events = [json.loads(line) for line in host.run(f"cat {journal}").stdout.splitlines()]
    (warning,) = (event["text"] for event in events if event.get("grade") == "warning")
    print(warning)
    assert int(re.match(r"Going by (\d+) of its", warning)[1]) < 0.05 * LLAMA
    assert "build_dir" in warning
