"""A recipe as it stands on one host: its variants applied, its toolchain and fix-ups settled. Pure."""

from __future__ import annotations

from contextlib import suppress

from ...module_utils.board.system import is_32_bit
from ...module_utils.errors import FleetError
from ...module_utils.versions import version_tuple
from ..planning.cuda import expected_board
from ..tools.toolchain import Facts, choose_compiler, choose_python, compiler_name, compiler_version
from .conditions import Circumstances, hold, unmet
from .fixup_schema import Fixup
from .recipe_schema import Recipe, makes_wheel, with_variant

# Its "CPU part" in /proc/cpuinfo.
_CORTEX_A53 = "0xd03"


def fit_recipe(recipe: Recipe, board: Facts, survey: Facts) -> Recipe:
    """Never refuses, and leaves a recipe that is already fitted as it is. Each variant sees those before it."""
    for variant in recipe["variants"]:
        if hold(variant["when"], _circumstances(_settled(recipe, board), board, survey)):
            recipe = with_variant(recipe, variant)
    recipe = _settled(recipe, board)
    circumstances = _circumstances(recipe, board, survey)
    fixups = _applying(recipe["fixups"] + recipe["extra_fixups"], circumstances)
    speech = recipe["speech"] and {**recipe["speech"], "fixups": _applying(recipe["speech"]["fixups"], circumstances)}
    return {**recipe, "variants": [], "fixups": fixups, "extra_fixups": [], "speech": speech}


def unmet_requirements(fitted: Recipe, board: Facts, survey: Facts) -> FleetError | None:
    needs = unmet(fitted["requires"], _circumstances(fitted, board, survey))
    return FleetError(f"The build needs {'; '.join(needs)}.") if needs else None


def python_for(recipe: Recipe, survey: Facts) -> Facts | None:
    is_used = recipe["configure"] is not False if recipe["engine"] == "bazel" else recipe["python"]
    if not (is_used or makes_wheel(recipe) or recipe["python_packages"] or recipe["engine"] == "pip"):
        return None
    return choose_python(survey["pythons"], recipe["python"], recipe["python_versions"])


def compiler_for(fitted: Recipe, board: Facts) -> str:
    return choose_compiler(board, fitted["compiler"], fitted["gcc_versions"], fitted["cuda_version"])


def _applying(fixups: list[Fixup], circumstances: Circumstances) -> list[Fixup]:
    return [
        {key: value for key, value in fixup.items() if key != "when"}
        for fixup in fixups
        if hold(fixup.get("when", {}), circumstances)
    ]


def _settled(recipe: Recipe, board: Facts) -> Recipe:
    has_gpu = bool(recipe["compute_capability"] or board["compute_capability"])
    cuda = has_gpu if recipe["cuda"] == "auto" else recipe["cuda"]
    version = expected_board(recipe, board)["cuda"] if cuda else ""
    settled = {**recipe, "cuda": cuda, "cuda_version": ".".join(map(str, version_tuple(version)[:2]))}
    with suppress(FleetError):
        settled["compiler"] = compiler_for(settled, board)
    return settled


def _circumstances(settled: Recipe, board: Facts, survey: Facts) -> Circumstances:
    python, compiler = None, settled["compiler"]
    with suppress(FleetError):
        python = python_for(settled, survey)
    gpu = {
        "cuda": settled["cuda_version"],
        "cudnn": settled["cudnn_version"] or expected_board(settled, board)["cudnn"],
        "compute_capability": settled["compute_capability"] or board["compute_capability"],
    }
    return {
        **{key: board.get(key) for key in ("architecture", "kernel_architecture", "glibc", "l4t")},
        **(gpu if settled["cuda"] else dict.fromkeys(gpu)),
        "bits": "32" if is_32_bit(board["architecture"]) else "64",
        "cortex_a53": "yes" if _CORTEX_A53 in (board.get("cpu") or "").split() else None,
        "gcc": compiler_version(board, compiler) if compiler_name(board, compiler) == "gcc" else None,
        "python": python and python["version"],
    }
