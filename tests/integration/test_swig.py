"""The SWIG that a stock Nano gets for DeepSpeech's decoder, with that board's Python."""

import shutil
import subprocess
import sys
import zipfile

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.versions import version_tuple
from lab.cache import call
from support.boards import BOARDS, job_for

NANO = "nano@32.7.1"
# The decoder takes its hot words like this.
INTERFACE = """
%module boosts
%include <std_string.i>
%include <std_unordered_map.i>
%template(Boosts) std::unordered_map<std::string, float>;
%inline %{
float boost_of(std::unordered_map<std::string, float> boosts, std::string word) { return boosts.at(word); }
%}
"""


@pytest.fixture
def job(tmp_path, request):
    (tmp_path / "boosts.i").write_text(INTERFACE)
    return job_for(NANO, getattr(request, "param", "deepspeech-0.9"))


def python36():
    return lab.conda_env("python=3.6") / "bin/python3.6"


def requirement_of(job):
    (step,) = (step for step in job.steps if step["name"] == "virtualenv")
    (requirement,) = (line for line in step["environment"]["EDGEBUILD_PACKAGES"].split("\n") if line.startswith("swig"))
    return requirement


def wheel_of(requirement, architecture):
    def fetch(folder):
        only = ["--only-binary=:all:", "--python-version=3.6", f"--platform=manylinux2014_{architecture}"]
        call(sys.executable, "-m", "pip", "download", *only, f"--dest={folder}", requirement)

    return next(lab.cached(f"{requirement}-{architecture}", fetch).glob("*.whl"))


def compile_wrapper(folder):
    lab.require("g++")
    include = python36().parent.parent / "include/python3.6m"
    argv = ["g++", "-std=c++11", "-shared", "-fPIC", f"-I{include}", "boosts_wrap.cxx", "-o", "_boosts.so"]
    return subprocess.run(argv, cwd=folder, capture_output=True, text=True)


def assert_wrapper_works(folder):
    compiled = compile_wrapper(folder)
    assert compiled.returncode == 0, compiled.stderr[-4000:]
    use = "import boosts; print(boosts.boost_of({'nano': 2.5, 'pi': 1}, 'nano'))"
    assert call(python36(), "-c", use, cwd=folder) == "2.5\n"


def run_swig_of(job, requirement, folder):
    """Through the command that the build has on its PATH."""
    call(python36(), "-m", "venv", "--without-pip", folder / "venv")
    pip = lab.conda_env("python=3.6") / "bin/pip"
    script = job.work["commands"]["swig"].replace(job.work["path"], str(folder))
    call(pip, "install", "--no-index", "--no-deps", f"--prefix={folder / 'venv'}", wheel_of(requirement, "x86_64"))
    site = folder / "venv/lib/python3.6/site-packages"
    environment = {"SWIG_LIB": "/upstream/s/download", "PYTHONPATH": str(site)}
    call("sh", "-c", script, "swig", "-c++", "-python", "boosts.i", cwd=folder, env=environment)


def test_it_wraps_an_unordered_map(job, tmp_path):
    run_swig_of(job, requirement_of(job), tmp_path)
    assert_wrapper_works(tmp_path)


@pytest.mark.slow
def test_the_release_that_jetpack_4_has_does_not(job, tmp_path):
    run_swig_of(job, "swig==3.0.12", tmp_path)
    assert "rbegin" in compile_wrapper(tmp_path).stderr


@pytest.mark.slow
@pytest.mark.parametrize("job", ["deepspeech-0.9", "stt-1.4"], indirect=True)
def test_so_does_its_aarch64_program_which_needs_no_newer_glibc(job, tmp_path):
    lab.require("qemu-user-static", "libstdc++6-arm64-cross", "binutils")
    with zipfile.ZipFile(wheel_of(requirement_of(job), "aarch64")) as wheel:
        wheel.extractall(tmp_path)
    program, (library,) = tmp_path / "swig/data/bin/swig", (tmp_path / "swig/data/share/swig").iterdir()
    program.chmod(0o755)
    needs = [word[6:] for word in call("readelf", "--version-info", program).split() if word.startswith("GLIBC_")]
    assert max(map(version_tuple, needs)) <= version_tuple(BOARDS[NANO].board["glibc"])
    emulator = [shutil.which("qemu-aarch64-static"), "-L", "/usr/aarch64-linux-gnu"]
    call(*emulator, program, "-c++", "-python", "boosts.i", cwd=tmp_path, env={"SWIG_LIB": str(library)})
    assert_wrapper_works(tmp_path)
