"""Which Python and which compiler a build uses on a host. Pure."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion

from ...module_utils.cuda.choice import newest_gcc_for
from ...module_utils.errors import FleetError
from ...module_utils.versions import version_tuple
from ..pins import pins
from ..values import in_range

Facts = dict[str, Any]

# Ubuntu 18.04, Debian 10 and what derives from them. pip and TensorFlow's configure both need distutils.
_GLIBC_WHERE_VENV_LACKS_DISTUTILS = ("2.27", "2.28")


def choose_python(pythons: list[Facts], wanted: str, versions: str) -> Facts:
    """`wanted` is a path, a version such as 3.8, or empty for the default python3 or else the newest that fits."""
    present = ", ".join(f"{python['version']} ({python['path']})" for python in pythons) or "none"
    version = wanted.removeprefix("python")
    named = [python for python in pythons if not wanted or wanted == python["path"] or _is(python, version)]
    if not named:
        raise FleetError(
            f"There is no working Python {wanted} on this host; it has {present}.",
            "Install it, and set the recipe's `python` to its full path.",
        )
    fitting = [python for python in named if in_range(python["version"], versions)]
    if not fitting:
        raise FleetError(
            f"The build needs Python {versions}{f', not {wanted}' if wanted else ''}. This host has {present}.",
            "Install such a Python beside the system's, and set the recipe's `python` to its full path.",
        )
    return max(fitting, key=lambda python: (python["path"] == "/usr/bin/python3", version_tuple(python["version"])))


def python_system_packages(board: Facts, python: Facts, headers: bool, virtualenv: bool) -> list[str]:
    """Debian and Ubuntu leave these parts out of their Python."""
    if not python["from_distribution"]:
        return []
    name = f"python{python['version']}"
    for_python2 = "python-virtualenv" if board.get("distribution", {}).get("version") == "14.04" else "virtualenv"
    environments = for_python2 if name == "python2.7" else f"{name}-venv"
    lacks_distutils = name != "python2.7" and board["glibc"] in _GLIBC_WHERE_VENV_LACKS_DISTUTILS
    return [
        *[f"{name}-dev"] * (headers and not python["headers"]),
        *[environments] * virtualenv,
        *["python3-distutils"] * lacks_distutils,
    ]


def missing_python_packages(python: Facts, requirements: list[str]) -> list[str]:
    return [text for text in requirements if not _is_met(text, python)]


def _is_met(text: str, python: Facts) -> bool:
    """By PEP 440. A package that does not tell its version passes."""
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        return False
    versions = dict.fromkeys(("python_version", "python_full_version"), str(python["version"]))
    if requirement.marker and not requirement.marker.evaluate({**versions, **python.get("markers", {})}):
        return True
    version = python["packages"].get(canonicalize_name(requirement.name))
    with suppress(InvalidVersion):
        return version is not None and (not version or requirement.specifier.contains(version, prereleases=True))
    return True


def choose_compiler(board: Facts, wanted: str, versions: str, cuda_version: str | None) -> str:
    """The path of the compiler to use, or "" for the default one. Either may be yet to be installed."""
    newest = newest_gcc_for(cuda_version)
    bounds = ",".join(filter(None, [versions, f"<={newest}" if newest else ""]))
    known = {compiler["path"]: compiler["version"] for compiler in board["compilers"]}
    version = compiler_version(board, wanted)
    if version is None or compiler_name(board, wanted) != "gcc" or in_range(version, bounds):
        return wanted
    for candidates in () if wanted else (known, _packaged_compilers(board)):
        if fitting := [(version_tuple(found), path) for path, found in candidates.items() if in_range(found, bounds)]:
            return str(max(fitting)[1])
    if newest and version_tuple(version)[0] > newest:
        raise FleetError(
            f"CUDA {cuda_version} refuses gcc {version}: it takes gcc {newest} at most.",
            f"Install gcc-{newest} and g++-{newest}, or set the recipe's `compiler` to such a gcc.",
        )
    raise FleetError(
        f"The build needs gcc {versions}, not {version}.", "Install such a gcc and g++, or set the recipe's `compiler`."
    )


def default_gcc(board: Facts) -> str | None:
    """The version that is there, or that the package g++ would bring."""
    return board["gcc"] or _gcc_packages(board).get("default")


def compiler_version(board: Facts, path: str) -> str | None:
    known = {one["path"]: one["version"] for one in (*board["compilers"], *board.get("named_compilers", []))}
    return {**_packaged_compilers(board), **known}.get(path) if path else default_gcc(board)


def compiler_name(board: Facts, path: str) -> str:
    """`named_compilers` are those that a recipe or a variable gives by path, and that the host has."""
    return next((str(one["name"]) for one in board.get("named_compilers", []) if one["path"] == path), "gcc")


def cxx_beside(compiler: str) -> str:
    folder, name = posixpath.split(compiler)
    return posixpath.join(folder, re.sub(r"(?<![a-z])g?cc(?![a-z])", "g++", name).replace("clang", "clang++"))


def compiler_packages(board: Facts, path: str) -> list[str]:
    """Also for an installed gcc-N, which often comes without its g++."""
    version = _packaged_compilers(board).get(path)
    return [f"g++-{version}"] if version else []


def with_compiler(board: Facts, path: str) -> Facts:
    """The board once that compiler is installed."""
    version = _packaged_compilers(board).get(path)
    if not version or any(compiler["path"] == path for compiler in board["compilers"]):
        return board
    return {**board, "compilers": [*board["compilers"], {"path": path, "version": version}]}


def _packaged_compilers(board: Facts) -> dict[str, str]:
    return {f"/usr/bin/gcc-{version}": version for version in _gcc_packages(board).get("versions", [])}


def _gcc_packages(board: Facts) -> Facts:
    distribution = board.get("distribution") or {}
    return pins("gcc").get(distribution.get("id", ""), {}).get(distribution.get("version"), {})


def _is(python: Facts, version: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)?", version)) and in_range(python["version"], version)
