"""Which Python and which compiler a build uses on a host. Pure."""

from __future__ import annotations

import re
from typing import Any

from ...module_utils.cuda.choice import newest_gcc_for
from ...module_utils.errors import FleetError
from ...module_utils.versions import version_tuple
from ..values import in_range

Facts = dict[str, Any]


def choose_python(pythons: list[Facts], wanted: str, versions: str) -> Facts:
    """`wanted` is a path, a version such as 3.8, or empty for the default python3 or else the newest that fits."""
    present = ", ".join(f"{python['version']} ({python['path']})" for python in pythons) or "none"
    version = wanted.removeprefix("python")
    named = [python for python in pythons if not wanted or wanted == python["path"] or _is(python, version)]
    if not named:
        raise FleetError(
            f"There is no working Python {wanted} on this host; it has {present}.",
            "Install it, and set tensorflow_python to its full path.",
        )
    fitting = [python for python in named if in_range(python["version"], versions)]
    if not fitting:
        raise FleetError(
            f"The build needs Python {versions}{f', not {wanted}' if wanted else ''}. This host has {present}.",
            "Install such a Python beside the system's, and set tensorflow_python to its full path.",
        )
    return max(fitting, key=lambda python: (python["path"] == "/usr/bin/python3", version_tuple(python["version"])))


def python_system_packages(python: Facts, headers: bool, virtualenv: bool) -> list[str]:
    """Debian and Ubuntu leave these parts out of their Python."""
    if not python["from_distribution"]:
        return []
    name = f"python{python['version']}"
    environments = "virtualenv" if name == "python2.7" else f"{name}-venv"
    return [f"{name}-dev"] * (headers and not python["headers"]) + [environments] * virtualenv


def missing_python_packages(python: Facts, requirements: list[str]) -> list[str]:
    missing = []
    for requirement in requirements:
        name = re.split(r"[^\w.-]", requirement)[0]
        version = python["packages"].get(re.sub(r"[-_.]+", "-", name).lower())
        if version is None or (version and not in_range(version, requirement[len(name) :])):
            missing.append(requirement)
    return missing


def choose_compiler(board: Facts, wanted: str, versions: str, cuda_version: str | None) -> str:
    """The path of the compiler to use, or "" for the default one, which may be yet to be installed."""
    newest = newest_gcc_for(cuda_version)
    bounds = ",".join(filter(None, [versions, f"<={newest}" if newest else ""]))
    known = {compiler["path"]: compiler["version"] for compiler in board["compilers"]}
    version = known.get(wanted) if wanted else board["gcc"]
    if version is None or in_range(version, bounds):
        return wanted
    fitting = [path for path in known if in_range(known[path], bounds)]
    if fitting and not wanted:
        return str(max(fitting, key=lambda path: version_tuple(known[path])))
    if newest and version_tuple(version)[0] > newest:
        raise FleetError(
            f"CUDA {cuda_version} refuses gcc {version}: it takes gcc {newest} at most.",
            f"Install gcc-{newest} and g++-{newest}, or set tensorflow_compiler to such a gcc.",
        )
    raise FleetError(
        f"The build needs gcc {versions}, not {version}.", "Install such a gcc and g++, or set tensorflow_compiler."
    )


def _is(python: Facts, version: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)?", version)) and in_range(python["version"], version)
