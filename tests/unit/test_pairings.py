"""Every shipped recipe on every described board: exact commands where it is meant for it, else commands or a reason."""

import gzip

import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import families, shipped_names
from support.boards import BOARDS, host, jetson, job_for, plan_for

COMMITS = {
    "tensorflow-0.9": "25023dffcf88f46777b5ddab457ac84a5bed5d2f",
    "tensorflow-0.11": "282823b877f173e6a33bbc9d4b9ad7dd8413ada6",
    "tensorflow-0.12": "4d924e796368163eff11a8151e8505715345f58d",
    "tensorflow-1.0": "e895d5ca395c2362df4f5c8f08b68501b41f8a98",
    "tensorflow-1.13": "6612da89516247503f03ef76e974b51a434fb52e",
    "tensorflow-1.15": "590d6eef7e91a6a7392c8ffffb7b58f2e0c8bc6b",
    "libtensorflow-1.15": "590d6eef7e91a6a7392c8ffffb7b58f2e0c8bc6b",
    "tensorflow-2.8": "3f878cff5b698b82eea85db2b60d65a2e320850e",
    "tensorflow-2.17": "ad6d8cc177d0c868982e39e0823d0efbfb95f04c",
}
CHECKSUMS = {
    "tensorflow-2.3": "195947838b0918c15d79bc6ed85ff714b24d6d564b4d07ba3de0b745a2f9b656",
    "tensorflow-2.11": "624ed1cc170cdcc19e8a15d8cdde989a9a1c6b0534c90b38a6b2f06fb2963e5f",
}
PACKAGED_CUDNN = "/usr/lib/aarch64-linux-gnu"
OFFICIAL_WHEEL = "https://storage.googleapis.com/tensorflow/linux/cpu/tensorflow-{}-cp27-none-linux_x86_64.whl"


@pytest.fixture(scope="module")
def brought(tmp_path_factory):
    """The files that a TK1's owner has to fetch from NVIDIA."""
    folder = tmp_path_factory.mktemp("files")
    for name in ("cuda-repo-l4t-7-0-local_7.0-76_armhf.deb", "cudnn-7.0-linux-ARMv7-v4.0-prod.tgz"):
        (folder / name).write_bytes(gzip.compress(name.encode()))
    return {"cuda_files": str(folder)}


def off(names):
    return dict.fromkeys(names.split(), "0")


def gpu(cuda, cudnn, capability, cudnn_path=PACKAGED_CUDNN, gcc="/usr/bin/gcc"):
    return {
        "TF_NEED_CUDA": "1",
        "TF_CUDA_CLANG": "0",
        "CUDA_TOOLKIT_PATH": "/usr/local/cuda",
        "TF_CUDA_VERSION": cuda,
        "TF_CUDNN_VERSION": cudnn,
        "CUDNN_INSTALL_PATH": cudnn_path,
        "TF_CUDA_COMPUTE_CAPABILITIES": capability,
        "GCC_HOST_COMPILER_PATH": gcc,
    }


def check(name, board, *, bazel, python, answers, flags, fixups="", environment=None, variables=None, **others):
    """Holds the plan and the job to all that is given, with nothing more."""
    variables, work = variables or {}, f"/b/work/{name}"
    plan, job = plan_for(board, name, **variables), job_for(board, name, **variables)
    assert plan["problems"] == []
    (build,) = plan["builds"]
    assert " ".join(str(part) for part in build["bazel"].values() if part) == bazel
    assert build["python"]["version"] == python
    assert job["source"].get("commit") == COMMITS.get(name)
    assert job["source"].get("sha256") == CHECKSUMS.get(name)
    assert build["fixups"] == fixups.split()

    path = f"{work}/bin:{work}/venv/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    environment = {"PATH": path, **(environment or {})}
    for_python = {"PYTHON_BIN_PATH": f"{work}/venv/bin/python", "USE_DEFAULT_PYTHON_LIB_PATH": "1"}
    configure = {**environment, **for_python, "TF_NEED_CUDA": "0", **answers}
    expected = {
        "configure": configure,
        "environment": configure if others.pop("keeps_answers", False) else environment,
        "configure_creates": ".tf_configure.bazelrc",
        "startup_flags": ["--output_user_root=/b/bazel", f"--output_base={work}/output"],
        "flags": ["--compilation_mode=opt", *flags.split()],
        "targets": ["//tensorflow/tools/pip_package:build_pip_package"],
        "package_command": ["bazel-bin/tensorflow/tools/pip_package/build_pip_package", f"{work}/source/dist"],
        "artifacts": [{"files": "dist/*.whl", "into": ""}],
        "smoke_environment": {"EDGEBUILD_EXPECT_GPU": configure["TF_NEED_CUDA"]},
        **others,
    }
    assert {key: job[key] for key in expected} == expected
    return plan, job


def check_2016(name, board, answers, bazel="0.4.5", **particulars):
    return check(
        name,
        board,
        bazel=f"{bazel} bootstrap 8",
        python="2.7",
        answers={**off("TF_NEED_GCP TF_NEED_HDFS TF_NEED_OPENCL"), **answers},
        flags="--config=cuda",
        keeps_answers=True,
        configure_creates="tools/bazel.rc",
        python_packages=["setuptools==44.1.1", "wheel==0.37.1", "six==1.16.0", "mock==3.0.5", "numpy==1.13.3"],
        **particulars,
    )


def test_0_12_on_a_tk1(brought):
    wheel = "7e/c6/837f4e249aae5c86a632eaaa9779e601eca1487772f8ad75c347bf9e813f/tensorflow-0.12.1-cp27-cp27mu"
    plan, job = check_2016(
        "tensorflow-0.12",
        "tk1@21.5",
        gpu("7.0", "4", "3.2", "/usr/local/cuda-7.0"),
        bazel="0.4.4",
        variables=brought,
        environment={
            "EIGEN_WHEEL": f"https://files.pythonhosted.org/packages/{wheel}-manylinux1_x86_64.whl",
            "EIGEN_WHEEL_SHA256": "1c30df65b79cc25816b8cd20b77efe329a0adb993f8c50796a314f1066f0366b",
        },
        fixups="configure-keeps-the-build eigen-from-wheel dead-downloads dead-giflib dead-swig lib64 "
        "arm-is-not-mobile dense-index pinned-memory brace-initialisers numa-node eigen-variadic-templates",
    )
    assert [fixup["repository"] for fixup in job["fetched_fixups"]] == ["eigen_archive"]
    assert "Compile with CUDA 7.0, and run with 6.5" in plan["builds"][0]["cuda_steps"]
    assert plan["swap"]["memory_needed"] == 4096
    # Ubuntu 14.04 has no package named virtualenv, and its pip cannot reach PyPI.
    assert {"python-virtualenv", "python2.7-dev"} <= set(plan["packages"])
    assert job["pip"]["environment"] == {"PIP_FIND_LINKS": "/b/work/tensorflow-0.12/pip", "PIP_NO_INDEX": "1"}
    assert "numpy-1.13.3.zip" in [source["name"] for source in plan["downloads"]]


TX_BOARDS = {
    "tx1@23.2": gpu("7.0", "4", "5.3", "/usr/local/cuda-7.0"),
    "tx1@24.2.1": gpu("8.0", "5", "5.3"),
    "tx2@27.1": gpu("8.0", "5", "6.2"),
}
FOR_32_BITS = "lib64 arm-is-not-mobile dense-index pinned-memory strcat"


def tx_environment(board, eigen):
    return {
        **({"EIGEN_WHEEL": OFFICIAL_WHEEL.format(eigen)} if eigen else {}),
        **({"_PYTHON_HOST_PLATFORM": "linux-armv7l"} if board == "tx1@23.2" else {}),
    }


@pytest.mark.parametrize("board", TX_BOARDS)
def test_0_9_on_a_tx(board):
    for_32_bits, for_cuda_8 = (
        ("lib64 dense-index pinned-memory strcat", "") if board == "tx1@23.2" else ("", "cuda-8-half")
    )
    plan, _ = check_2016(
        "tensorflow-0.9",
        board,
        TX_BOARDS[board],
        environment=tx_environment(board, "0.9.0"),
        fixups=f"eigen-from-wheel dead-downloads {for_32_bits} brace-initialisers numa-node no-sparse-matmul "
        f"config-guess bazel-0.4-names bazel-0.4-protobuf {for_cuda_8}",
    )
    assert {"swig", "autotools-dev"} <= set(plan["packages"])


@pytest.mark.parametrize("board", TX_BOARDS)
def test_0_11_on_a_tx(board):
    check_2016(
        "tensorflow-0.11",
        board,
        TX_BOARDS[board],
        environment=tx_environment(board, "0.11.0"),
        fixups="configure-keeps-the-build eigen-from-wheel dead-downloads dead-giflib repacked-archives dead-numericjs "
        f"{FOR_32_BITS * (board == 'tx1@23.2')} brace-initialisers numa-node no-sparse-matmul",
    )


@pytest.mark.parametrize("board", TX_BOARDS)
def test_1_0_on_a_tx(board):
    older_eigen = board.startswith("tx1")
    check_2016(
        "tensorflow-1.0",
        board,
        {**TX_BOARDS[board], **off("TF_ENABLE_XLA TF_NEED_JEMALLOC"), "CC_OPT_FLAGS": "-Wno-sign-compare"},
        environment=tx_environment(board, "0.11.0" * older_eigen),
        fixups=f"configure-keeps-the-build {FOR_32_BITS * (board == 'tx1@23.2')} numa-node "
        + "eigen-from-wheel no-expm1 brace-initialisers" * older_eigen,
    )


SHARED_ANSWERS = {
    **off("TF_DOWNLOAD_CLANG TF_NEED_ROCM TF_NEED_TENSORRT TF_SET_ANDROID_WORKSPACE"),
    "CC_OPT_FLAGS": "-Wno-sign-compare",
}
ANSWERS_2019 = {**SHARED_ANSWERS, **off("TF_ENABLE_XLA TF_NEED_MPI TF_NEED_OPENCL_SYCL")}
ANSWERS_2022 = {**SHARED_ANSWERS, **off("TF_NEED_CLANG")}
FLAGS_2019 = "--config=noaws --config=nogcp --config=nohdfs --config=nonccl"
NO_A53_FIX = "--linkopt=-mno-fix-cortex-a53-843419"
REPORTED = (
    "--copt=-O3 --copt=-std=c++11 --copt=-funsafe-math-optimizations --copt=-ftree-vectorize "
    "--copt=-fomit-frame-pointer --copt=-DRASPBERRY_PI --host_copt=-DRASPBERRY_PI"
)


@pytest.mark.parametrize("monolithic", ["", "--config=monolithic"])
@pytest.mark.parametrize(
    ("board", "python"), [("server@ubuntu-16.04", "3.5"), ("pi4@debian-10", "3.7"), ("nano@32.7.1", "3.6")]
)
def test_1_13_for_an_aarch64_cpu(board, python, monolithic):
    plan, job = check(
        "tensorflow-1.13",
        board,
        bazel="0.19.2 bootstrap 8",
        python=python,
        answers=ANSWERS_2019,
        variables={"tensorflow_extra_flags": monolithic},
        flags="--config=noaws --config=nogcp --config=nohdfs --config=noignite --config=nokafka --config=nonccl "
        f"{REPORTED} {NO_A53_FIX} {monolithic}",
    )
    assert plan["memory_mb"] >= 8192
    assert {"numpy==1.16.6", "h5py==2.10.0", "keras_applications", "mock", "wheel"} <= set(job["python_packages"])
    assert "Cython<3\n" in job["pip"]["constraints"]


@pytest.mark.parametrize("monolithic", ["", "--config=monolithic"])
@pytest.mark.parametrize(
    ("board", "python"), [("server@ubuntu-20.04", "3.8"), ("pi4@debian-11", "3.9"), ("orin@36.4.3", "3.10")]
)
def test_2_8_for_an_aarch64_cpu(board, python, monolithic):
    plan, _ = check(
        "tensorflow-2.8",
        board,
        bazel="4.2.2 binary",
        python=python,
        answers=ANSWERS_2022,
        variables={"tensorflow_extra_flags": monolithic},
        flags=f"--config=noaws --config=nogcp {REPORTED} {NO_A53_FIX} {monolithic}",
        python_packages=[
            "numpy>=1.20,<1.24",
            "protobuf<3.20",
            "keras_preprocessing",
            "packaging",
            "wheel",
            "wrapt<1.15",
        ],
    )
    assert plan["memory_mb"] == 10240


JETPACK_4_6 = [("nano", "5.3"), ("tx1", "5.3"), ("tx2", "6.2"), ("xavier-nx", "7.2"), ("xavier", "7.2")]


@pytest.mark.parametrize(("board", "capability"), JETPACK_4_6)
@pytest.mark.parametrize(
    ("name", "bazel", "fixups"),
    [("tensorflow-1.15", "0.26.1 bootstrap 8", "cudnn-8 nccl-bin2c"), ("tensorflow-2.3", "3.7.2 binary", "")],
)
def test_jetpack_4_6(name, bazel, fixups, board, capability):
    answers, flags = {**ANSWERS_2019, **gpu("10.2", "8", capability)}, f"{FLAGS_2019} --config=cuda"
    check(name, f"{board}@32.7.1", bazel=bazel, python="3.6", answers=answers, flags=flags, fixups=fixups)


def test_1_15_is_left_as_it_is_on_jetpack_4_3():
    answers, flags = {**ANSWERS_2019, **gpu("10.0", "7", "5.3")}, f"{FLAGS_2019} --config=cuda"
    check("tensorflow-1.15", "nano@32.3.1", bazel="0.26.1 bootstrap 8", python="3.6", answers=answers, flags=flags)


CUDA_FLAGS_2022 = f"--config=cuda --config=nonccl {NO_A53_FIX}"


@pytest.mark.parametrize(
    ("board", "capability"),
    [("xavier@35.1", "7.2"), ("xavier-nx@35.4.1", "7.2"), ("orin@35.4.1", "8.7"), ("orin-nano@35.4.1", "8.7")],
)
def test_2_11_on_jetpack_5(board, capability):
    check(
        "tensorflow-2.11",
        board,
        bazel="5.3.0 bootstrap 11",
        python="3.8",
        answers={**ANSWERS_2022, **gpu("11.4", "8", capability)},
        flags=f"--config=noaws --config=nogcp --config=nohdfs {CUDA_FLAGS_2022}",
        fixups="absl-neon",
    )


@pytest.mark.parametrize(
    ("board", "cuda", "cudnn"),
    [("orin@36.3", "12.2", "8"), ("orin@36.4.3", "12.6", "9"), ("orin-nano@36.4.3", "12.6", "9")],
)
def test_2_17_on_jetpack_6(board, cuda, cudnn):
    plan, _ = check(
        "tensorflow-2.17",
        board,
        bazel="6.5.0 binary",
        python="3.10",
        answers={**ANSWERS_2022, **gpu(cuda, cudnn, "8.7", gcc="/usr/bin/gcc-12")},
        environment={"CC": "/usr/bin/gcc-12", "TF_PYTHON_VERSION": "3.10"},
        flags=f"--repo_env=TF_PYTHON_VERSION=3.10 --repo_env=WHEEL_NAME=tensorflow {CUDA_FLAGS_2022}",
        fixups="absl-neon",
        targets=["//tensorflow/tools/pip_package:wheel"],
        package_command=[],
        artifacts=[{"files": "bazel-bin/tensorflow/tools/pip_package/wheel_house/*.whl", "into": ""}],
    )
    assert {"g++-12", "patchelf"} <= set(plan["packages"])


@pytest.mark.parametrize(("cudnn", "tolerated"), [("8.6.0", False), ("8.9.4", True)])
def test_2_11_tolerates_operations_that_its_cudnn_frontend_does_not_know(cudnn, tolerated):
    xavier = jetson("xavier", "35.4.1")
    xavier.board["cudnn"] = cudnn
    assert ("--copt=-Wno-error=switch" in job_for(xavier, "tensorflow")["flags"]) == tolerated


@pytest.mark.parametrize(
    ("system", "release"),
    [("18.04", "1.13"), ("18.04", "1.15"), ("20.04", "2.3"), ("20.04", "2.8"), ("20.04", "2.11"), ("22.04", "2.17")],
)
@pytest.mark.parametrize(
    ("architecture", "cpu", "dropped"),
    [
        ("aarch64", "0xd0c (5f1c2a90)", True),
        ("aarch64", "0xd03 (5f1c2a90)", False),
        ("aarch64", "0xd03 and 0xd08 (5f1c2a90)", False),
        ("x86_64", "AMD EPYC (5f1c2a90)", False),
    ],
)
def test_a_cpu_build_keeps_the_a53_workaround_only_on_an_a53(system, release, architecture, cpu, dropped):
    board = host(f"ubuntu-{system}", architecture, architecture, 4, 16, cpu=cpu)
    assert job_for(board, f"tensorflow-{release}")["flags"].count(NO_A53_FIX) == dropped


CLANG = {"TF_DOWNLOAD_CLANG": "1", "CC_OPT_FLAGS": "-march=native -Wno-sign-compare"}
INCLUDES = " ".join(
    f"--{kind}=-include{name}" for kind in ("cxxopt", "host_cxxopt") for name in ("limits", "cstdint", "stdexcept")
)


@pytest.mark.parametrize(
    ("board", "bazel", "python", "answers", "flags", "fixups"),
    [
        ("pc@ubuntu-18.04", "bazelisk", "3.6", CLANG, "--config=opt", ""),
        ("pc@ubuntu-20.04", "bazelisk", "3.8", CLANG, "--config=opt", "grpc-gettid"),
        ("pc@debian-12", "bazelisk", "3.11", CLANG, f"--config=opt {INCLUDES}", "grpc-gettid"),
        ("server@ubuntu-20.04", "bootstrap 8", "3.8", {}, NO_A53_FIX, "grpc-gettid"),
        ("nano@32.7.1", "bootstrap 8", "3.6", gpu("10.2", "8", "5.3"), "--config=cuda", "cudnn-8 nccl-bin2c"),
    ],
)
def test_the_c_library(board, bazel, python, answers, flags, fixups):
    _, job = check(
        "libtensorflow-1.15",
        board,
        bazel=f"0.26.1 {bazel}",
        python=python,
        answers={**ANSWERS_2019, "TF_ENABLE_XLA": "1", **answers},
        flags=f"{FLAGS_2019} {flags}",
        fixups=fixups,
        targets=["//tensorflow/tools/lib_package:libtensorflow"],
        package_command=[],
        artifacts=[{"files": "bazel-bin/tensorflow/tools/lib_package/libtensorflow.tar.gz", "into": ""}],
    )
    assert job["smoke_test"].endswith("/libtensorflow.py")


@pytest.mark.parametrize("board", BOARDS)
def test_every_pairing_gives_commands_or_a_reason(board, brought):
    has_gpu, works = bool(BOARDS[board].board["compute_capability"]), []
    plans = {name: plan_for(board, name, **brought) for name in [*shipped_names(), *families()]}
    for name, plan in plans.items():
        for problem in plan["problems"]:
            assert problem["cause"].endswith("."), name
            assert problem["remedy"], name
        if not plan["problems"]:
            job = job_for(board, name, **brought)
            assert job["targets"], name
            assert "{" not in " ".join([*job["flags"], *job["package_command"], *job["environment"].values()]), name
            assert ("--config=cuda" in job["flags"]) == job["cuda"], name
            assert job["cuda"] == has_gpu or name not in ("tensorflow", "libtensorflow", "deepspeech"), name
            works.append(name)

    # Each refusal names just those recipes that would pass.
    members = [name for names in families().values() for name in names]
    for name in set(members) - set(works):
        remedies = " ".join(problem["remedy"] for problem in plans[name]["problems"])
        offered = remedies.partition("This board can build ")[2].replace(",", " ").replace(". ", " ").removesuffix(".")
        assert set(offered.split()) & set(members) == set(works) & set(members), name
