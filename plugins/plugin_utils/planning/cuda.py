"""CUDA's part of a plan: what will be installed, the facts after that, and what stands in the way."""

from __future__ import annotations

import shlex
from contextlib import suppress
from dataclasses import dataclass, replace

from ...module_utils.cuda.record import LINK, lease_for
from ...module_utils.errors import FleetError
from .. import values
from ..inventory.settings import host_path
from ..recipes.recipe_schema import Recipe, Variables
from ..tools.cuda_request import Request, read_request
from ..tools.cuda_supply import Facts, Supply, has_nvcc, supply_for
from ..tools.nvidia_files import search_folders, sources_of
from .model import Cuda

# The cuda role's variables that are no keys of a recipe. A recipe for a host carries them as `cuda_options`.
OPTIONS = ("run_version", "install_jetpack", "cudnn_source")


@dataclass(frozen=True)
class CudaPlan:
    cuda: Cuda
    root_reasons: list[str]
    lines: list[str]
    # A request for each file that the user has yet to bring.
    problems: list[FleetError]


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


def plan_cuda(fitted: Recipe, board: Facts, survey: Facts, variable: Variables) -> CudaPlan:
    """Raises where no toolkit can be had."""
    supply = supply_for(board, _request(fitted))
    folders = search_folders(variable("cuda_files"), variable("inventory_dir"), variable("build_mirror"))
    archives, problems = [], []
    for archive in supply.archives:
        sources, requests = sources_of(archive, folders)
        archives.append({"kind": archive.kind, "version": archive.version, "path": archive.path, "sources": sources})
        problems += requests
    folder = values.text(variable("cuda_dir") or survey["folders"]["build_dir"]["path"], "cuda_dir")
    cuda = Cuda(
        path=supply.toolkit["path"],
        lease=lease_for(supply.toolkit["path"]) if supply.swaps else LINK,
        runtime=supply.runtime,
        packages=tuple(supply.packages),
        archives=tuple(archives),
        request=vars(_request(fitted)),
        downloads=f"{host_path(folder, survey)}/downloads",
        grace_seconds=values.seconds(variable("cuda_grace_seconds"), "cuda_grace_seconds", 300),
    )
    reasons = [f"install {archive.label}" for archive in supply.archives] + ["swap /usr/local/cuda"] * supply.swaps
    return CudaPlan(cuda, reasons, _lines(supply), problems)


def compute_capability(recipe: Recipe, board: Facts) -> str:
    if capability := recipe["compute_capability"] or board["compute_capability"]:
        return str(capability)
    raise FleetError(
        "The build uses CUDA, but no GPU was found.", "Set the recipe's `compute_capability`, such as '5.3'."
    )


def cudnn_version(recipe: Recipe, board: Facts) -> str:
    if version := recipe["cudnn_version"] or board["cudnn"]:
        return str(version)
    raise FleetError(
        "The build uses CUDA, but cuDNN's headers were not found.",
        "Install cuDNN's -dev package (on a Jetson, cuda_install_jetpack=yes does), or give cuda_cudnn_source.",
    )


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
