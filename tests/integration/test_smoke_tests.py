"""The shipped smoke tests, on published builds. None of those can use a GPU here."""

import shutil
import subprocess
import sys

import lab
import pytest
from lab import tensorflows

SMOKE_TESTS = lab.REPOSITORY / "recipes/smoke_tests"
WHEELS = [
    ("2.7", "tensorflow==0.12.1"),
    ("3.6", "tensorflow-cpu==1.15.0"),
    # A CUDA build that finds no GPU: the quiet fall back itself.
    ("3.6", "tensorflow-gpu==1.15.0"),
    ("3.11", "tensorflow-cpu==2.17.0"),
]
# Leaves the matrix products right, as a TK1 was reported to.
WRONG_CONVOLUTION = """
import runpy, sys, tensorflow
tf = getattr(getattr(tensorflow, "compat", None), "v1", tensorflow)
conv2d = tf.nn.conv2d
tf.nn.conv2d = lambda images, kernel, *rest: conv2d(images, tf.transpose(kernel, [1, 0, 2, 3]), *rest)
runpy.run_path(sys.argv[1])
"""


def run(*argv, gpu="0", **variables):
    environment = {"EDGEBUILD_EXPECT_GPU": gpu, **variables}
    return subprocess.run(argv, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd="/")


def check_both_devices(*argv, **variables):
    on_cpu, on_gpu = run(*argv, **variables), run(*argv, gpu="1", **variables)
    assert (on_cpu.returncode, on_cpu.stdout.count(" on /cpu:0\n")) == (0, 3), on_cpu.stdout
    assert on_gpu.returncode == 1
    assert "Cannot assign a device" in on_gpu.stdout.partition("TensorFlow cannot compute on /gpu:0: ")[2]


def library_test(prefix, folder):
    (folder / "lib").symlink_to(prefix / "lib")
    return shutil.copy(SMOKE_TESTS / "libtensorflow.py", folder / "smoke_test.py")


@pytest.mark.slow
@pytest.mark.parametrize(("python", "wheel"), WHEELS)
def test_a_wheel_passes_on_the_cpu_and_fails_without_its_gpu_or_with_a_wrong_convolution(python, wheel):
    interpreter, variables = tensorflows.environment(python, wheel)
    check_both_devices(interpreter, SMOKE_TESTS / "tensorflow_wheel.py", **variables)
    wrong = run(interpreter, "-c", WRONG_CONVOLUTION, SMOKE_TESTS / "tensorflow_wheel.py", **variables)
    assert wrong.returncode == 1
    assert "the identity on /cpu:0\n" in wrong.stdout
    assert "Wrong on /cpu:0: a 3x3 convolution" in wrong.stdout


@pytest.mark.xdist_group("libtensorflow")
def test_the_c_library_of_1_15_from_python_2(tmp_path):
    script = library_test(tensorflows.libtensorflow_1_15(), tmp_path)
    check_both_devices(lab.conda_env("python=2.7") / "bin/python", script)


@pytest.mark.slow
def test_conda_forges_c_library(tmp_path):
    check_both_devices(sys.executable, library_test(lab.conda_env("libtensorflow=2.15.0=cpu*"), tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize(("script", "checks"), [("torch_wheel.py", 2), ("torchvision_wheel.py", 3)])
def test_debians_pytorch_passes_on_the_cpu_and_fails_where_a_gpu_is_expected(script, checks):
    with lab.hosts(lab.Spec("torch", packages=["python3-torch", "python3-torchvision"], suite="trixie")) as (host,):
        host.put(SMOKE_TESTS / script, f"/home/builder/{script}")
        assert host.run(f"python3 {script}").stdout.count(" on cpu\n") == checks
        on_gpu = host.run(f"EDGEBUILD_EXPECT_GPU=1 python3 {script}", check=False)
    assert (on_gpu.returncode, on_gpu.stderr.splitlines()[-1]) == (1, "This PyTorch was built without CUDA.")
