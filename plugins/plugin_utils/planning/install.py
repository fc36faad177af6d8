"""What a host needs in order to install and test a result that another may have built. Pure."""

from __future__ import annotations

from typing import Any

from ...module_utils.versions import version_tuple
from ..recipes.recipe_schema import Recipe, makes_wheel
from ..tools.toolchain import Facts, python_system_packages

# Before it, pip needs distutils, which Debian and Ubuntu bring in with the package for virtual environments.
_FIRST_SELF_SUFFICIENT_PYTHON = (3, 10)


def install_settings(fitted: Recipe, board: Facts, python: Facts | None) -> dict[str, Any]:
    wheel_python = python if makes_wheel(fitted) else None
    environment = {"EDGEBUILD_EXPECT_GPU": "1" if fitted["cuda"] else "0"}
    files = {}
    if speech := fitted["speech"]:
        environment.update(EDGEBUILD_SPEECH_CLIENT=speech["client"], EDGEBUILD_SPEECH_DATA="data")
        files = {f"EDGEBUILD_SPEECH_{key.upper()}": speech[key] for key in ("model", "alphabet") if speech[key]}
    return {
        "python": wheel_python["path"] if wheel_python else "",
        "packages": _packages(board, wheel_python) if wheel_python else [],
        "smoke_test": fitted["smoke_test"],
        "environment": environment,
        "files": files,
        "cuda_toolkit_source": fitted["cuda_toolkit_source"] or {},
    }


def _packages(board: Facts, python: Facts) -> list[str]:
    if board["package_manager"] != "apt" or version_tuple(python["version"]) >= _FIRST_SELF_SUFFICIENT_PYTHON:
        return []
    return python_system_packages(board, python, headers=False, virtualenv=True)
