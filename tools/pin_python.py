"""Writes recipes/pins anew from PyPI: for every shipped recipe, or for those named."""

from __future__ import annotations

import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

import lab
from ansible_collections.edgebuild.fleet.plugins.module_utils.versions import version_tuple
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes import python_pins
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import load_recipe, shipped_names
from lab.cache import call
from lab.wheels import published_wheel
from packaging.utils import canonicalize_name
from packaging.version import Version
from support.pythons import fitted_by_python, requirements_of, resolve_for

Versions = dict[str, str]

# Where one of these has no wheel, pip fetches these to compile it.
_BUILT_WITH = {"numpy": ["cython"], "scipy": ["cython"], "grpcio": ["cython"], "h5py": ["cython", "pkgconfig"]}


def tensorflows_bounds(python: str) -> list[str]:
    """What no package's metadata says."""
    # The setup.py files of that time are not valid for later tools.
    if version_tuple(python) <= (3, 10):
        return ["setuptools<60", "wheel<0.46", "cython<3"]
    # tensorboard imports pkg_resources.
    return ["setuptools<81"]


def resolve(requirements: list[str], constraints: list[str], python: str) -> Versions:
    resolver = _with_uv if version_tuple(python) >= (3, 6) else _with_its_own_pip
    wanted = list(requirements)
    while True:
        versions, compiled = resolver(wanted, constraints, python)
        if not (tools := {tool for name in compiled for tool in _BUILT_WITH.get(name, [])} - set(versions)):
            return versions
        wanted += sorted(tools)


def _with_uv(wanted: list[str], constraints: list[str], python: str) -> tuple[Versions, list[str]]:
    """The newest releases that suit both architectures. A package's wheels may end earlier for one of them."""
    while True:
        (arm, compiled), (x86, _) = (resolve_for(one, python, wanted, constraints) for one in ("aarch64", "x86_64"))
        if not (unequal := {name for name in arm.keys() & x86.keys() if arm[name] != x86[name]}):
            return {**x86, **arm}, compiled
        constraints = constraints + [f"{name}<={min(arm[name], x86[name], key=Version)}" for name in unequal]


def _with_its_own_pip(wanted: list[str], constraints: list[str], python: str) -> tuple[Versions, list[str]]:
    """uv does not know a Python this old. Hardly anything has an aarch64 wheel for it, so x86-64's choice will do."""
    pip = published_wheel("pip==20.3.4", python, "any") / "pip"
    with tempfile.TemporaryDirectory() as site:
        Path(site, "constraints.txt").write_text("\n".join(constraints))
        options = [f"--target={site}", f"--constraint={site}/constraints.txt", "--no-compile", "--prefer-binary"]
        call(lab.conda_env(f"python={python}") / "bin/python", pip, "install", *options, *wanted)
        versions: Versions = {canonicalize_name(one.name): one.version for one in distributions(path=[site])}
    return versions, list(versions)


def table(columns: dict[str, Versions]) -> str:
    names = sorted({name for versions in columns.values() for name in versions})
    rows = [["python", *columns]]
    rows += [[name, *(versions.get(name, python_pins.UNUSED) for versions in columns.values())] for name in names]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(["# Written by `make pins`.", *lines, ""])


def main() -> None:
    for name in sys.argv[1:] or shipped_names():
        columns = {}
        for python, fitted in fitted_by_python(name).items():
            bounds = tensorflows_bounds(python) if fitted["engine"] == "bazel" else []
            columns[python] = resolve(requirements_of(fitted), fitted["python_constraints"] + bounds, python)
        if columns:
            (python_pins.FOLDER / python_pins.table_name(load_recipe(name, []))).write_text(table(columns))
            print(name, *columns, flush=True)


if __name__ == "__main__":
    main()
