"""How a builder gets CMake and Ninja: its own if they will do, and else their makers' wheels. Pure."""

from __future__ import annotations

from ...module_utils.errors import FleetError
from ..pins import pins
from ..planning import steps
from ..planning.model import File
from ..planning.steps import Tools
from ..records import Data
from ..values import in_range
from .toolchain import Facts

# For a project that does not say, the CMake that accepts the most.
USUAL_CMAKE = ">=3.31,<4"
# What the engine itself uses: CMake reads the launchers and CUDAARCHS from the environment.
_LEAST = {"cmake": ">=3.20", "ninja": ">=1.10"}
_NAMES = {"cmake": "CMake", "ninja": "Ninja"}
_PACKAGES = {"cmake": "cmake", "ninja": "ninja-build"}


def cmake_tools(wanted: str, board: Facts, survey: Facts, work: str) -> Tools:
    return _tools("cmake", wanted, board, survey, work) + _tools("ninja", "", board, survey, work)


def _tools(name: str, wanted: str, board: Facts, survey: Facts, work: str) -> Tools:
    """PATH is the same either way, since a package of the recipe's may bring the program along."""
    bounds, own = ",".join(filter(None, [_LEAST[name], wanted])), survey.get("programs", {}).get(name)
    release = next((one for one in pins("build_programs")[name] if in_range(one["version"], bounds)), None)
    folder = f"{work}/{name}-{release['version']}" if release else ""
    path = (f"{folder}/{release['bin']}",) if release else ()
    if own and in_range(own, bounds):
        return Tools(path=path, line=f"{_NAMES[name]} {own}")
    if release and (source := _wheel(name, release, board)):
        unpack = steps.tree(
            f"supply-{name}", source["name"], folder, source["sha256"], [], members=[release["bin"].split("/")[0]]
        )
        line = f"{_NAMES[name]} {release['version']} (supplied{f', since {own} will not do' if own else ''})"
        return Tools(steps=(unpack,), files=(File(source["name"], source),), path=path, line=line, disk_mb=120)
    if wanted in ("", USUAL_CMAKE) and (in_range(own, _LEAST[name]) if own else board["package_manager"] == "apt"):
        return Tools(packages=() if own else (_PACKAGES[name],), line=f"The system's {_NAMES[name]}")
    raise FleetError(
        f"The build needs {_NAMES[name]} {bounds}. This host has {own or 'none'}, and no such release is known for it.",
        "Install one in /usr/local/bin"
        + ", or change the recipe's `cmake_version`." * bool(wanted)
        + "." * (not wanted),
    )


def _wheel(name: str, release: Data, board: Facts) -> Data | None:
    architecture = board["architecture"]
    glibc = pins("build_programs")["glibc"].get(architecture)
    if not (glibc and board["glibc"] and in_range(board["glibc"], f">={glibc}")):
        return None
    platforms = [f"--platform=manylinux{tag}_{architecture}" for tag in ("2014", "_" + glibc.replace(".", "_"))]
    return {
        "name": f"{name}-{release['version']}-{architecture}.whl",
        "sha256": release["sha256"][architecture],
        "pypi": f"{name}=={release['version']}",
        "pip_args": ["--only-binary=:all:", "--python-version=3.11", *platforms],
    }
