"""Shipped fix-ups, made twice on upstream's own files. A compiler shows the fault before, and its absence after."""

import subprocess

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.tools.bazel_bootstrap import plan_bootstrap
from lab import tflite
from support.boards import BOARDS, steps_for
from support.upstream import apply_twice, download, sdist, shipped, unpack, wheel_0_12

# The releases nearest to the commits that TensorFlow 1.13 and 1.15 pin.
GRPC = {
    "1.16.1": (
        "fc/3b/2521b40ca9ba6950e68e8556429b5f1c4499378cc09c0efea9dc4038c7aa/grpcio-1.16.1.tar.gz",
        "41bf456665d666d0a07cb1b363626745dc1a98b02395acd666b36c929133a72a",
    ),
    "1.19.0": (
        "e3/aa/6ee1f1c0b35d270725abff07f8d807c0413154af14cd019fd3aa3ab69d64/grpcio-1.19.0.tar.gz",
        "2ddbca16c2e7b3f2ffc6e34c7cfa6886fb01de9f156ad3f77b72ad652d632097",
    ),
}
# Bazel 0.4 to 0.19 bundle this one.
OLD_GRPC = (
    "c7/9b/acaf150d81b0e318896cd58c2cd7d019274d2ce5cfbeec39b72f3016401b/grpcio-0.13.1.tar.gz",
    "69c57b88fb4775fab1dd9bbf8c86b641751f656a97fea5cb02868d2dc91ea322",
)


def gcc(folder, *arguments, text=None):
    lab.require("g++")
    source = ["-x", "c++", "-"] if text else []
    return subprocess.run(["gcc", "-I.", *arguments, *source], cwd=folder, input=text, capture_output=True, text=True)


def macros(folder, header, *flags):
    done = gcc(folder, "-std=c++11", "-E", "-dM", *flags, text=f'#include "{header}"\n')
    assert done.returncode == 0, done.stderr
    return dict(line.removeprefix("#define ").partition(" ")[::2] for line in done.stdout.splitlines())


@pytest.fixture
def headers(tmp_path):
    return unpack(wheel_0_12(), "tensorflow/include", tmp_path, "tensorflow/core/*", "Eigen/src/Core/util/Macros.h")


def test_a_32_bit_arm_is_no_phone_but_android_still_is(headers):
    header = "tensorflow/core/platform/platform.h"
    assert "IS_MOBILE_PLATFORM" in macros(headers, header, "-D__arm__")
    assert apply_twice(headers, shipped("arm-is-not-mobile")) == [header]
    assert "IS_MOBILE_PLATFORM" not in macros(headers, header, "-D__arm__")
    assert "IS_MOBILE_PLATFORM" in macros(headers, header, "-D__arm__", "-D__ANDROID__")


def test_eigen_gives_the_tk1s_nvcc_variadic_templates(headers):
    header, nvcc_7 = "Eigen/src/Core/util/Macros.h", ["-D__arm__", "-D__NVCC__", "-D__CUDACC_VER__=70000"]
    assert macros(headers, header, *nvcc_7)["EIGEN_HAS_VARIADIC_TEMPLATES"] == "0"
    assert apply_twice(headers, shipped("eigen-variadic-templates")) == [header]
    assert macros(headers, header, *nvcc_7)["EIGEN_HAS_VARIADIC_TEMPLATES"] == "1"


def test_nvcc_sees_no_variadic_strcat_and_can_still_join_many_pieces(headers):
    header = "tensorflow/core/lib/strings/strcat.h"
    use = f"""#include "{header}"
        void use(std::string* text) {{
          tensorflow::strings::StrAppend(text, 1, "b", 3.0, *text, tensorflow::strings::StrCat(1, 2, 3, 4, 5, 6, 7));
        }}"""
    assert apply_twice(headers, shipped("strcat")) == [header]
    for flags in ([], ["-D__CUDACC__"]):
        done = gcc(headers, "-std=c++11", "-fsyntax-only", *flags, text=use)
        assert done.returncode == 0, done.stderr
        assert ("typename... AV" in gcc(headers, "-E", *flags, text=use).stdout) == (not flags)


def test_tensorflow_1_13_gives_fatbinary_no_path_to_bin2c(tmp_path):
    # No registry has this file, so the option stands here as on its line 187. This much of Starlark is Python too.
    file = tmp_path / "third_party/nccl/build_defs.bzl.tpl"
    file.parent.mkdir(parents=True)
    file.write_text('("fatbinary " +\n"--link --bin2c-path $$(dirname $(location %s)) " % bin2c +\n"--create=a")')
    steps = steps_for("nano@32.7.1", "tensorflow-1.13", tensorflow_cuda=True, tensorflow_cudnn_version="7")
    apply_twice(tmp_path, steps["source"]["fixups"])
    assert eval(file.read_text(), {"bin2c": ":bin2c"}) == "fatbinary --link --create=a"


@pytest.mark.parametrize("release", GRPC)
def test_grpc_compiles_with_a_glibc_that_has_gettid(tmp_path, release):
    unpack(sdist(*GRPC[release]), f"grpcio-{release}", tmp_path, "src/core/*", "include/*")
    files = ["src/core/lib/gpr/log_linux.cc", "src/core/lib/iomgr/ev_epollex_linux.cc"]
    command = ["-std=c++11", "-fsyntax-only", "-Iinclude", *files]
    assert gcc(tmp_path, *command).stderr.count("ambiguating new declaration") == 2
    assert apply_twice(tmp_path, shipped("grpc-gettid")) == files
    assert gcc(tmp_path, *command).returncode == 0


@pytest.mark.parametrize(
    ("bazel", "grpc", "file"),
    [
        ((0, 19, 2), OLD_GRPC, "src/core/support/log_linux.c"),
        ((0, 26, 1), GRPC["1.19.0"], "src/core/lib/gpr/log_linux.cc"),
    ],
)
def test_so_does_the_grpc_inside_bazel(tmp_path, bazel, grpc, file):
    top = grpc[0].rpartition("/")[2].removesuffix(".tar.gz")
    folder = unpack(sdist(*grpc), top, tmp_path / "third_party/grpc", "src/core/*", "include/*")
    edits = plan_bootstrap(BOARDS["server@ubuntu-20.04"].board, bazel, None, None)["fixups"]
    assert "gettid" in gcc(folder, "-fsyntax-only", "-Iinclude", file).stderr
    assert apply_twice(tmp_path, edits, only="third_party/*") == [f"third_party/grpc/{file}"]
    assert gcc(folder, "-fsyntax-only", "-Iinclude", file).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "sha256"),
    [
        ("2.11.1", "ab7d16ae47d4356ebc1dbf4c9cffefd11fac0d10e9cc84a8f45887452fb5de7e"),
        ("2.17.0", "062d3834a88f7c436c21a8faeec5b90e469ad23144fc40ebf3b075e599a5906b"),
    ],
)
def test_abseil_hides_neon_from_nvcc_alone(tmp_path, release, sha256):
    only = ["--only-binary=:all:", "--python-version=3.10", "--platform=manylinux2014_x86_64"]
    wheel = download({"name": "x.whl", "pypi": f"tensorflow-cpu=={release}", "sha256": sha256, "pip_args": only})
    unpack(wheel, "tensorflow/include", tmp_path, "absl/base/*")
    header, arm = "absl/base/config.h", ["-std=c++17", "-D__ARM_NEON"]
    assert "ABSL_INTERNAL_HAVE_ARM_NEON" in macros(tmp_path, header, *arm, "-D__CUDACC__")
    assert apply_twice(tmp_path, shipped("absl-neon")) == [header]
    assert "ABSL_INTERNAL_HAVE_ARM_NEON" not in macros(tmp_path, header, *arm, "-D__CUDACC__")
    assert "ABSL_INTERNAL_HAVE_ARM_NEON" in macros(tmp_path, header, *arm)


@pytest.mark.slow
def test_farmhash_asks_the_systems_config_guess(tmp_path):
    lab.require("autotools-dev")
    (archive,) = tflite.downloads().glob("farmhash_*.orig.tar.*")
    folder = unpack(archive, "0d859a8", tmp_path / "farmhash-0d859a8", "config.*")
    assert len(apply_twice(tmp_path, shipped("config-guess"))) == 2
    for script in ("config.guess", "config.sub"):
        ours, systems = (
            subprocess.check_output(["sh", path, "--time-stamp"])
            for path in (folder / script, f"/usr/share/misc/{script}")
        )
        assert ours == systems


@pytest.mark.slow
def test_the_files_that_tensorflow_2_14_still_has(tmp_path):
    (archive,) = tflite.downloads().glob("tensorflow_*.orig.tar.*")
    unpack(
        archive, "tensorflow-2.14.1", tmp_path, "tensorflow/core/kernels/cwise_op*", "tensorflow/tsl/cuda/cudnn_7_6.inc"
    )
    (tmp_path / "tensorflow/tsl").rename(tmp_path / "tensorflow/stream_executor")
    assert len(apply_twice(tmp_path, shipped("no-expm1"))) == 3
    (stubs,) = apply_twice(tmp_path, shipped("cudnn-8"), only="*.inc")
    assert '"cudnnGetRNNDescriptor_v6"' in (tmp_path / stubs).read_text()
