"""CUDA's part of a plan: what will be installed, the facts after that, and what stands in the way."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ...module_utils.errors import FleetError
from ..recipes.recipe_schema import Recipe
from ..tools.cuda_request import Request, read_request
from ..tools.cuda_supply import Facts, Supply, has_nvcc, supply_for
from ..tools.nvidia_files import search_folders, sources_of

# The cuda role's variables that are no keys of a recipe. A recipe for a host carries them as `cuda_options`.
OPTIONS = ("run_version", "install_jetpack", "cudnn_source")


@dataclass
class CudaPlan:
    packages: list[str]
    root_reasons: list[str]
    lines: list[str]
    downloads: list[dict[str, Any]] = field(default_factory=list)
    problems: list[FleetError] = field(default_factory=list)


def expected_board(recipe: Recipe, board: Facts) -> Facts:
    """The facts with the `cuda` and `cudnn` that this recipe would use. Never refuses.

    A Jetson without them is judged by those of its JetPack, so that the choice of recipe does not wait for them.
    """
    with suppress(FleetError):
        supply = supply_for(board, replace(_request(recipe), install_jetpack=True))
        return {**supply.board, "cuda": supply.toolkit["version"]}
    return {**board, "cuda": recipe["cuda_version"]}


def supplied_board(fitted: Recipe, board: Facts) -> Facts:
    """The facts once the cuda role has run."""
    return supply_for(board, _request(fitted)).board if fitted["cuda"] else board


def plan_cuda(fitted: Recipe, board: Facts, variable: Callable[[str], Any]) -> CudaPlan:
    """Raises where no toolkit can be had."""
    supply = supply_for(board, _request(fitted))
    installs = [f"install {archive.label}" for archive in supply.archives]
    plan = CudaPlan(supply.packages, installs + ["swap /usr/local/cuda"] * supply.swaps, _lines(supply))
    folders = search_folders(variable("cuda_files"), variable("inventory_dir"), variable("build_mirror"))
    for archive in supply.archives:
        sources, requests = sources_of(archive, folders)
        plan.downloads += sources
        plan.problems += requests
    return plan


def check_gpu_access(survey: Facts) -> None:
    """Without the GPU the build would succeed, and its smoke test fail hours later."""
    user = survey["user"]
    closed = [device for device in survey.get("gpu_devices", []) if not device["may_open"]]
    # An account that is yet to be made joins these groups.
    closed = [device for device in closed if not device["group"] or user["exists"]]
    if not closed:
        return
    cause = f"{user['name']} may not open the GPU: {', '.join(device['path'] for device in closed)}."
    groups = sorted({device["group"] for device in closed})
    if not all(groups):
        raise FleetError(cause, "Only root may. Restore NVIDIA's udev rules, which give the GPU to the group video.")
    command = shlex.join(["sudo", "usermod", "-aG", ",".join(groups), user["name"]])
    raise FleetError(cause, f"Run `{command}` on the host, and wait a minute for Ansible's SSH session to end.")


def _request(recipe: Recipe) -> Request:
    options = recipe.get("cuda_options", {})
    return read_request(recipe["cuda_version"], toolkit_source=recipe["cuda_toolkit_source"], **options)


def _lines(supply: Supply) -> list[str]:
    toolkit, run_toolkit = supply.toolkit, supply.run_toolkit
    lines = [f"Install JetPack's {' and '.join(supply.packages)}"] if supply.packages else []
    lines += [f"Unpack {archive.label} into {archive.path}" for archive in supply.archives]
    if run_toolkit != toolkit:
        lines.append(f"Compile with CUDA {toolkit['version']}, and run with {run_toolkit['version']}")
    if not supply.packages and not has_nvcc(supply.board, toolkit):
        lines.append(f"Warning: {toolkit['path']} has no bin/nvcc. On a Jetson, cuda_install_jetpack=yes adds it")
    return lines
