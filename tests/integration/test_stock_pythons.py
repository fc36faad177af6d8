"""Each recipe's Python steps, on x86-64, from a board's Python and pip. A published wheel stands for the compile."""

import copy
import os
import subprocess
import sys
from pathlib import Path

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.steps import pip_command
from lab.cache import call
from lab.stock_pythons import stock_python
from packaging.utils import canonicalize_name
from support.boards import BOARDS, draft_for, steps_for

pytestmark = pytest.mark.slow

BUILDS_A_WHEEL = "from setuptools import setup; setup(name='x', version='1', packages=[], script_args=['bdist_wheel'])"
SAVES_A_MODEL = """
import tensorflow as tf
tf.keras.Sequential([tf.keras.layers.Dense(2, input_shape=(3,))]).save("model.h5")
print(tf.keras.models.load_model("model.h5").count_params(), "weights")
"""


class Board:
    """A described board whose Pythons and build_dir are on this machine, and the steps that a recipe has there."""

    def __init__(self, board, recipe, build_dir):
        host = copy.deepcopy(BOARDS[board])
        host.survey["folders"]["build_dir"]["path"] = str(build_dir)
        for python in host.survey["pythons"]:
            if python["version"] != "2.7":
                python["path"] = str(stock_python(python["version"]))
        self.steps = {**steps_for(host, recipe, goal="mirror"), **steps_for(host, recipe)}
        self.smoke_test = draft_for(host, recipe).builds[0].install.smoke_test
        self.python, self.work = self.steps["virtualenv"]["argv"][0], Path(self.steps["virtualenv"]["chdir"])
        (self.work / "pip").mkdir(parents=True)
        for path, text in self.steps.get("pip-files", {}).get("texts", {}).items():
            Path(path).write_text(text)

    def run(self, step, **variables):
        environment = {**os.environ, **step["environment"], "PIP_COMPILE": "0", "CFLAGS": "-O0 -g0", **variables}
        assert "without the recipe's pins" not in call(*step["argv"], cwd=step["chdir"], env=environment)

    def provide(self, wheel):
        """As mirror.yml on one host, build.yml on another that has only the mirror, and the install on a third."""
        virtualenv, offline = self.steps["virtualenv"], {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{self.work}/mirror"}
        self.run(virtualenv)
        self.run(self.steps["gather"])
        self.run({**virtualenv, "argv": [*virtualenv["argv"][:-1], "island"]}, **offline)
        if wheel:
            packages = f"{self.steps['wheels']['environment']['EDGEBUILD_PACKAGES']}\n{wheel}"
            self.run(self.steps["wheels"], EDGEBUILD_PACKAGES=packages, **offline)
            stored = [str(path) for path in self.work.glob("wheelhouse/*.whl")]
            self.run(pip_command(self.python, f"{self.work}/installed", stored, offline=True))

    def unpinned(self):
        pins = dict(pin.split("==") for pin in self.steps["virtualenv"]["environment"]["EDGEBUILD_PINS"].split())
        files = [*self.work.glob("mirror/*.whl"), *self.work.glob("venv/lib/*/site-packages/*.dist-info")]
        found = {tuple(path.name.removesuffix(".dist-info").split("-")[:2]) for path in files}
        return {(canonicalize_name(name), version) for name, version in found} - set(pins.items())


def published(requirement, python):
    def download(folder):
        version = call(python, "-c", "import sys; print('%d.%d' % sys.version_info[:2])").strip()
        options = ["--no-deps", "--only-binary=:all:", f"--python-version={version}", "--dest", folder]
        call(sys.executable, "-m", "pip", "download", *options, requirement)

    (wheel,) = lab.cached(f"wheel-{requirement}-{Path(python).name}", download).glob("*.whl")
    return wheel


@pytest.fixture
def build_dir(tmp_path):
    yield tmp_path
    # Gigabytes.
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
    host = Board(board, recipe, build_dir)
    host.provide(published(stand_in, host.python))
    assert host.unpinned() == set()
    call(host.work / "venv/bin/python", "-c", BUILDS_A_WHEEL, cwd=build_dir)

    programs = host.work / "installed/bin"
    (build_dir / "smoke_test.py").write_text(host.smoke_test)
    assert "[[22, 28], [49, 64]] on /cpu:0" in call(programs / "python", build_dir / "smoke_test.py")
    assert "8 weights" in call(programs / "python", "-c", SAVES_A_MODEL, cwd=build_dir)
    if "\ntensorboard" in host.steps["gather"]["environment"]["EDGEBUILD_PACKAGES"]:
        board_help = subprocess.run([programs / "tensorboard", "--help"], capture_output=True, text=True)
        assert "--logdir" in board_help.stdout, board_help.stderr


@pytest.mark.parametrize("pinned", [True, False])
def test_h5py_compiles_with_a_nanos_python(build_dir, pinned):
    """As it must on aarch64, where it has no wheel. Without pins, it stands for a recipe of the user's own."""
    lab.require("libhdf5-dev", "pkg-config")
    host = Board("nano@32.7.1", "tensorflow", build_dir)
    variables = {"PIP_NO_BINARY": "h5py", "PIP_CACHE_DIR": str(build_dir / "cache")}
    variables.update({} if pinned else {"EDGEBUILD_PINS": ""})
    host.run(host.steps["virtualenv"], EDGEBUILD_PACKAGES="numpy\nh5py==2.10.0", **variables)
    saves = "import h5py; file = h5py.File('model.h5', 'w'); file['weights'] = [8, 26]; print(list(file['weights']))"
    assert "[8, 26]" in call(host.work / "venv/bin/python", "-c", saves, cwd=build_dir)
    assert "libhdf5_serial" in call("ldd", *host.work.glob("venv/lib/*/site-packages/h5py/defs*.so"))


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
    host = Board(board, recipe, build_dir)
    host.provide(None)
    assert host.unpinned() == set()
    call(host.work / "island/bin/python", "-c", "import distutils, numpy;" + BUILDS_A_WHEEL, cwd=build_dir)
