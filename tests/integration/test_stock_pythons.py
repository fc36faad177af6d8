"""Each recipe's Python steps, on x86-64, from a board's Python and pip. A published wheel stands for the compile."""

import copy
import subprocess
import sys
from pathlib import Path

import lab
import pytest
from lab.cache import call
from lab.stock_pythons import stock_python
from packaging.utils import canonicalize_name
from support.boards import BOARDS, job_for

pytestmark = pytest.mark.slow

BUILDS_A_WHEEL = "from setuptools import setup; setup(name='x', version='1', packages=[], script_args=['bdist_wheel'])"
SAVES_A_MODEL = """
import tensorflow as tf
tf.keras.Sequential([tf.keras.layers.Dense(2, input_shape=(3,))]).save("model.h5")
print(tf.keras.models.load_model("model.h5").count_params(), "weights")
"""


def job_on(board, recipe, build_dir):
    host = copy.deepcopy(BOARDS[board])
    host.survey["folders"]["build_dir"]["path"] = str(build_dir)
    for python in host.survey["pythons"]:
        if python["version"] != "2.7":
            python["path"] = str(stock_python(python["version"]))
    return job_for(host, recipe)


def published(requirement, python):
    def download(folder):
        version = call(python, "-c", "import sys; print('%d.%d' % sys.version_info[:2])").strip()
        options = ["--no-deps", "--only-binary=:all:", f"--python-version={version}", "--dest", folder]
        call(sys.executable, "-m", "pip", "download", *options, requirement)

    (wheel,) = lab.cached(f"wheel-{requirement}-{Path(python).name}", download).glob("*.whl")
    return wheel


def role(name, environment, tasks_from="main", **variables):
    include = {"name": f"edgebuild.fleet.{name}", "tasks_from": tasks_from, "apply": {"environment": environment}}
    return {"include_role": include, "vars": variables}


def environment_task(job, environment, path, packages, **more):
    return role(
        "virtualenv",
        environment,
        virtualenv_path=path,
        virtualenv_python=job["python"],
        virtualenv_packages=packages,
        virtualenv_state_dir=f"{path}-run",
        **more,
    )


def wheels_task(environment, wheelhouse, wanted):
    variables = {"__tensorflow_wheelhouse": wheelhouse, "__tensorflow_wanted": wanted, "__tensorflow_wheel_inputs": []}
    return role("tensorflow", environment, "wheels", **variables)


def write_constraints(job):
    Path(job["pip"]["folder"]).mkdir(parents=True)
    Path(job["pip"]["folder"], "constraints.txt").write_text(job["pip"]["constraints"])


def run_steps(job, wheel):
    """As mirror.yml on one host, build.yml on another that has only the mirror, and the install on a third."""
    work, online = Path(job["work_dir"]), job["pip"]["environment"]
    offline = {**online, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(work / "mirror")}
    write_constraints(job)
    tasks = [
        environment_task(job, online, job["virtualenv"], job["python_packages"]),
        wheels_task(online, "mirror", ["wheel", *job["python_requirements"]]),
        environment_task(job, offline, f"{work}/island", job["python_packages"]),
    ]
    if wheel:
        stored = f"{{{{ query('fileglob', '{work}/wheelhouse/*.whl') }}}}"
        tasks.append(wheels_task(offline, "wheelhouse", [str(wheel)]))
        tasks.append(environment_task(job, {}, f"{work}/installed", stored, virtualenv_offline=True))
    variables = {"ansible_python_interpreter": sys.executable, "__tensorflow_resolved": {"job": job}}
    play = {"hosts": "localhost", "gather_facts": False, "tasks": tasks}
    result = lab.playbook([play], [], variables=variables, env={"PIP_COMPILE": "0", "CFLAGS": "-O0 -g0"})
    assert result.returncode == 0, result.stdout[-5000:]


def check_pins(job):
    """Nothing came in that is not pinned, and no pin was let go."""
    pins = dict(pin.split("==") for pin in job["pip"]["environment"]["EDGEBUILD_PINS"].split())
    work = Path(job["work_dir"])
    files = [*work.glob("mirror/*.whl"), *work.glob("venv/lib/*/site-packages/*.dist-info")]
    found = {tuple(path.name.removesuffix(".dist-info").split("-")[:2]) for path in files}
    assert {(canonicalize_name(name), version) for name, version in found} - set(pins.items()) == set()
    assert "without the recipe's pins" not in call("grep", "-rh", "", *work.glob("*-run"), work / "../../runs")


@pytest.fixture
def build_dir(tmp_path):
    yield tmp_path
    # Gigabytes. The jobs' logs stay.
    for name in ("installed", "wheelhouse", "island"):
        call("rm", "-rf", *tmp_path.glob(f"work/*/{name}"))


@pytest.mark.parametrize(
    ("board", "recipe", "stand_in"),
    [
        ("nano@32.7.1", "tensorflow", "tensorflow-cpu==2.3.4"),
        ("xavier@35.4.1", "tensorflow", "tensorflow-cpu==2.11.1"),
        ("orin@36.4.3", "tensorflow", "tensorflow-cpu==2.17.0"),
        ("nano@32.7.1+ubuntu-20.04", "tensorflow", "tensorflow-cpu==2.3.4"),
        ("pi5@debian-13", "tensorflow", "tensorflow-cpu==2.21.0"),
        ("nano@32.7.1", "tensorflow-1.15", "tensorflow-cpu==1.15.0"),
        ("tx2@28.2.1", "tensorflow-1.15", "tensorflow-cpu==1.15.0"),
        ("pi4@debian-10", "tensorflow-1.13", "tensorflow==1.13.1"),
        ("pi4@debian-11", "tensorflow-2.8", "tensorflow-cpu==2.8.0"),
    ],
)
def test_tensorflow(board, recipe, stand_in, build_dir):
    job = job_on(board, recipe, build_dir)
    run_steps(job, published(stand_in, job["python"]))
    check_pins(job)
    call(f"{job['virtualenv']}/bin/python", "-c", BUILDS_A_WHEEL, cwd=build_dir)

    programs = Path(job["work_dir"], "installed/bin")
    assert "[[22, 28], [49, 64]] on /cpu:0" in call(programs / "python", job["smoke_test"])
    assert "8 weights" in call(programs / "python", "-c", SAVES_A_MODEL, cwd=build_dir)
    if any(name.startswith("tensorboard") for name in job["python_requirements"]):
        board_help = subprocess.run([programs / "tensorboard", "--help"], capture_output=True, text=True)
        assert "--logdir" in board_help.stdout, board_help.stderr


@pytest.mark.parametrize("pinned", [True, False])
def test_h5py_compiles_with_a_nanos_python(build_dir, pinned):
    """As it must on aarch64, where it has no wheel. Without pins, it stands for a recipe of the user's own."""
    lab.require("libhdf5-dev", "pkg-config")
    job = job_on("nano@32.7.1", "tensorflow", build_dir)
    write_constraints(job)
    environment = {**job["pip"]["environment"], "PIP_NO_BINARY": "h5py", "CFLAGS": "-O0 -g0"}
    environment["PIP_CACHE_DIR"] = str(build_dir / "cache")
    if not pinned:
        del environment["EDGEBUILD_PINS"]
    task = environment_task(job, environment, job["virtualenv"], ["numpy", "h5py==2.10.0"])
    play = {"hosts": "localhost", "gather_facts": False, "tasks": [task]}
    result = lab.playbook([play], [], variables={"ansible_python_interpreter": sys.executable})
    assert result.returncode == 0, result.stdout[-5000:]
    saves = "import h5py; file = h5py.File('model.h5', 'w'); file['weights'] = [8, 26]; print(list(file['weights']))"
    assert "[8, 26]" in call(f"{job['virtualenv']}/bin/python", "-c", saves, cwd=build_dir)
    assert "libhdf5_serial" in call("ldd", *Path(job["virtualenv"]).glob("lib/*/site-packages/h5py/defs*.so"))


@pytest.mark.parametrize(
    ("board", "recipe"),
    [
        ("nano@32.7.1", "libtensorflow"),
        ("pc@debian-12", "libtensorflow"),
        ("nano@32.7.1", "deepspeech-0.9"),
        ("pi4@debian-11", "stt-1.4"),
        ("tx2@28.2.1", "deepspeech-2018"),
    ],
)
def test_the_other_recipes(board, recipe, build_dir):
    job = job_on(board, recipe, build_dir)
    run_steps(job, None)
    check_pins(job)
    call(f"{job['work_dir']}/island/bin/python", "-c", "import distutils, numpy;" + BUILDS_A_WHEEL, cwd=build_dir)
