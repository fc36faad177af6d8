"""What has no aarch64 wheel compiles there, with only the system packages that the plan names."""

import sys

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.python_pins import pins_for
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import shipped_names
from lab import arm_root
from lab.cache import call
from support.boards import draft_for, steps_for
from support.pythons import fitted_by_python, requirements_of, resolve_for

PROVIDE = lab.REPOSITORY / "roles/virtualenv/files/provide.py"
ROUND_TRIP = """
import h5py, numpy
with h5py.File("model.h5", "w") as file:
    file["weights"] = numpy.arange(6).reshape(2, 3).dot([1, 2, 3])
print(list(h5py.File("model.h5", "r")["weights"]))
"""


def gather(pins, folder):
    """The root has no network. The wheels are those that a Nano would get, and have no C in them but Cython's."""
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder, "--only-binary=:all:"]
    tools = [pins[name] for name in ("pip", "setuptools", "wheel", "cython", "pkgconfig", "six")]
    call(*pip, "--python-version=3.9", "--platform=manylinux2014_aarch64", *tools)
    # A later pip would run their setup.py just to download them.
    old = lab.conda_env("python=3.6") / "bin/python"
    sources = [pins["numpy"], pins["h5py"]]
    call(old, "-m", "pip", "download", "--no-deps", "--dest", folder, "--no-binary=numpy,h5py", *sources)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in shipped_names() if fitted_by_python(name)])
def test_the_pins_resolve_for_aarch64_and_leave_little_to_compile(name):
    """uv knows no Python before 3.6. gast and termcolor have no wheel there, and no C."""
    for python, fitted in fitted_by_python(name).items():
        if python not in ("2.7", "3.5"):
            compiled = set(resolve_for("aarch64", python, requirements_of(fitted), pins_for(fitted, python))[1])
            assert compiled <= {"numpy", "h5py", "gast", "termcolor"}, python
            assert "h5py" not in compiled or "libhdf5-dev" in fitted["packages"], python


@pytest.mark.slow
def test_a_nano_compiles_numpy_and_h5py(tmp_path):
    """Debian 11 is the oldest that the lab can have, so its Python 3.9 stands in for 3.6."""
    board, steps = "nano@32.7.1", steps_for("nano@32.7.1", "tensorflow")
    environment, (constraints,) = steps["virtualenv"]["environment"], steps["pip-files"]["texts"].values()
    packages = [name.replace("python3.6", "python3.9") for name in draft_for(board, "tensorflow").packages]
    root = arm_root.root("bullseye", ["python3", *packages])
    pins = {pin.partition("==")[0]: pin for pin in environment["EDGEBUILD_PINS"].split()}
    files = lab.cached(f"arm-{pins['numpy']}-{pins['h5py']}-{pins['cython']}", lambda folder: gather(pins, folder))
    call("cp", "-r", files, tmp_path / "files")
    (tmp_path / "constraints.txt").write_text(constraints)

    variables = {
        **environment,
        "PIP_CONSTRAINT": str(tmp_path / "constraints.txt"),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(tmp_path / "files"),
        "EDGEBUILD_PACKAGES": f"{pins['numpy']}\n{pins['h5py']}",
        "HOME": str(tmp_path),
        "CFLAGS": "-O0 -g0",
    }
    output = arm_root.run(root, tmp_path, "python3", "-c", PROVIDE.read_text(), tmp_path / "venv", **variables)
    assert "linux_aarch64.whl" in output
    assert "without the recipe's pins" not in output
    in_folder = f"import os; os.chdir({str(tmp_path)!r})"
    assert "[8, 26]" in arm_root.run(root, tmp_path, tmp_path / "venv/bin/python", "-c", in_folder + ROUND_TRIP)
