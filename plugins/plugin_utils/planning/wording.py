"""The plan in words. Pure."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...module_utils.sizes import format_size
from ..projects import deepspeech
from ..recipes.recipe_schema import Recipe, uses_cudnn
from ..records import Data, Problem
from ..tools.toolchain import Facts
from .cuda import expected_board
from .disclosure import public_requirements
from .draft import Draft, Findings
from .model import Install
from .steps import Tools

_MOST_NAMES = 8


def plan_lines(draft: Draft, board: Facts, findings: Findings) -> list[str]:
    lines = [host_line(board)]
    for path, place in draft.workplaces.items():
        user, free = place.survey["user"]["name"], format_size(place.survey["folders"]["build_dir"]["free_mb"])
        lines.append(f"Work: as {user} in {path}, about {format_size(place.disk_mb)} of {free} free")
    lines += [f"Swap: {step}" for step in findings.swap.get("steps", [])]
    lines += ["Power: the fastest mode and clocks, until the builds end"] * draft.power
    lines += [f"Packages to install: {' '.join(findings.missing)}"] * bool(findings.missing)
    return lines + [line for build in draft.builds for line in build.lines]


def host_line(board: Facts) -> str:
    return (
        f"Host: {board['model'] or 'Linux'}, {board['architecture']}, {board['cores']} cores, "
        f"{format_size(board['memory_mb'])} RAM, {format_size(board['swap_mb'])} swap on disk"
    )


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more


def as_one(problems: Iterable[Problem]) -> Problem:
    lines = []
    for number, problem in enumerate(problems, 1):
        first, *rest = f"{problem.cause}\n{problem.remedy}".splitlines()
        lines += [f"{number}. {first}", *(f"   {line}" for line in rest)]
    return Problem("Preflight found this in the way:", kind="preflight", evidence=tuple(lines))


def _source_line(source: Data) -> str:
    if "folder" in source:
        return f"Source: {source['folder']}, as it is now"
    return f"Source: {source['ref']}, at commit {source['commit'][:12]}" if "ref" in source else ""


@dataclass(frozen=True)
class RecipeLines:
    recipe: Recipe
    board: Facts
    reasons: Sequence[str]
    install: Install | None

    def of_a_builder(self, tools: Tools, python: Facts | None, cuda_steps: list[str]) -> list[str]:
        recipe = self.recipe
        packages = public_requirements(recipe["python_packages"] * recipe["virtualenv"])
        fixups = ", ".join(dict.fromkeys(fixup["name"] for fixup in recipe["fixups"]))
        goal = " ".join(recipe["targets"]) or ("the wheel" if recipe["engine"] == "pip" else "the default goal")
        details = [
            _source_line(recipe["source"] or {}),
            f"Built against {', '.join(recipe['needed'])}" if recipe["needed"] else "",
            tools.line,
            f"Python {python['version']} ({python['path']})" if python else "",
            f"A virtual environment with {' '.join(packages)}" if packages else "",
            recipe["compiler"] and f"Compiler {recipe['compiler']}",
            self._gpu_line(),
            *cuda_steps,
            fixups and f"Fix-ups: {fixups}",
            f"Build {goal}",
            *(deepspeech.plan_lines(recipe) if recipe["speech"] else []),
        ]
        return self._lines(details)

    def of_an_installer(self) -> list[str]:
        return self._lines([self._gpu_line()])

    def _lines(self, details: list[str]) -> list[str]:
        test = ", and test" if self.recipe["smoke_test"] else ", with no smoke test"
        details = [*self.reasons, *details, f"Install into {self.install.dest}{test}" if self.install else ""]
        title = f"Recipe {self.recipe['name']}: {self.recipe['description']}".removesuffix(": ")
        return [title, *(f"  {detail}" for detail in details if detail)]

    def _gpu_line(self) -> str:
        recipe = self.recipe
        capability = recipe["compute_capability"] or self.board["compute_capability"]
        if recipe["cuda"]:
            cudnn = recipe["cudnn_version"] or expected_board(recipe, self.board)["cudnn"]
            with_cudnn = f", cuDNN {cudnn}" * uses_cudnn(recipe)
            return f"CUDA {recipe['cuda_version']}{with_cudnn}, for compute capability {capability}"
        return "For the CPU only: this build will not use the board's GPU" if capability else ""
