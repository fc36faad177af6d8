"""What a host needs in order to install and test a result that another may have built."""

from __future__ import annotations

from ...module_utils.credentials import evident_secrets
from ...module_utils.versions import version_tuple
from .. import values
from ..recipes import smoke_tests
from ..recipes.recipe_schema import Recipe, Variables, makes_wheel
from ..recipes.variants import python_for
from ..tools.toolchain import Facts, python_system_packages
from .disclosure import secrets_of
from .model import Cuda, Install

# Before it, pip needs distutils, which Debian and Ubuntu bring in with the package for virtual environments.
_FIRST_SELF_SUFFICIENT_PYTHON = (3, 10)


def install_for(fitted: Recipe, board: Facts, survey: Facts, variable: Variables, cuda: Cuda | None) -> Install:
    """The artifacts role's own variables add to what the recipe needs."""
    python = python_for(fitted, survey) if makes_wheel(fitted) else None
    environment, files = {"EDGEBUILD_EXPECT_GPU": "1" if fitted["cuda"] else "0"}, {}
    if speech := fitted["speech"]:
        environment.update(EDGEBUILD_SPEECH_CLIENT=speech["client"], EDGEBUILD_SPEECH_DATA="data")
        files = {f"EDGEBUILD_SPEECH_{key.upper()}": speech[key] for key in ("model", "alphabet") if speech[key]}
    environment.update(values.variables(variable("artifacts_environment") or {}, "artifacts_environment"))
    packages = values.words(variable("artifacts_system_packages") or [], "artifacts_system_packages")
    secrets = [secret for name, value in environment.items() for secret in evident_secrets(f"{name}={value}")]
    return Install(
        name=fitted["name"],
        dest=f"{survey['folders']['artifacts_dir']['path']}/{fitted['name']}",
        smoke_test=smoke_tests.as_script(fitted["smoke_test"]),
        python=python["path"] if python else "",
        packages=(*(_packages(board, python) if python else []), *packages),
        environment=environment,
        test_files={**files, **values.variables(variable("artifacts_test_files") or {}, "artifacts_test_files")},
        cuda=cuda.runtime if cuda else {},
        secrets=(*secrets_of(fitted), *secrets),
    )


def _packages(board: Facts, python: Facts) -> list[str]:
    if board["package_manager"] != "apt" or version_tuple(python["version"]) >= _FIRST_SELF_SUFFICIENT_PYTHON:
        return []
    return python_system_packages(board, python, headers=False, virtualenv=True)
