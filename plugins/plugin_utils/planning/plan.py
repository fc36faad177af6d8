"""What will happen on one host, and what stands in the way. Pure."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...module_utils.errors import FleetError
from ...module_utils.governor.task import read_memory_limit
from ...module_utils.sizes import format_size
from .. import values
from ..recipes.choice import Chooser
from ..recipes.inputs import Variables, with_toolkit_variables
from ..recipes.recipe_schema import Recipe, empty_recipe, makes_wheel, overlay
from ..recipes.variants import compiler_for, fit_recipe, python_for, unmet_requirements
from ..tools.toolchain import Facts, missing_python_packages
from . import job, speech
from .cuda import check_gpu_access, expected_board, plan_cuda, supplied_board
from .disclosure import check_startup_flags, public_parts, public_requirements
from .file_sharing import sharing_packages
from .install import install_settings
from .key import digest, key_parts

T = TypeVar("T")
_STANDALONE_KEYS = ("disk", "memory", "python", "python_packages", "cuda", "compiler")


class Planner:
    """Goes on after a problem, so that the user hears of all of them at once."""

    def __init__(self, board: Facts, survey: Facts, variable: Variables) -> None:
        self._board, self._survey, self._variable = board, survey, variable
        self._chooser = Chooser(board, survey, variable)
        self.plan: dict[str, Any] = {
            "builds": [],
            "packages": [],
            "downloads": [],
            "disk_mb": 0,
            "memory_mb": 0,
            "root_reasons": [],
            "problems": [],
            # What also holds for a host that only installs.
            "install_root_reasons": [],
            "install_problems": [],
        }

    def attempt(self, decide: Callable[..., T], *arguments: Any, **options: Any) -> T | None:
        try:
            return decide(*arguments, **options)
        except FleetError as error:
            self._problem(error.cause, error.remedy)
            return None

    def require(self, decide: Callable[..., T], *arguments: Any) -> T | None:
        """As attempt, where a problem also stops a host that only installs."""
        try:
            return decide(*arguments)
        except FleetError as error:
            self._problem(error.cause, error.remedy, stops_install=True)
            return None

    def add(self, reference: str) -> None:
        """A recipe's name or path, or a family."""
        if choice := self.require(self._chooser.choose, reference):
            self.add_recipe(choice.reference, choice.recipe, choice.reasons)

    def add_recipe(self, reference: str, recipe: Recipe, reasons: Sequence[str] = ()) -> None:
        if other := next((one["recipe"] for one in self.plan["builds"] if one["name"] == recipe["name"]), None):
            cause = f"The recipes {other} and {reference} would both be built and installed as {recipe['name']}."
            self._problem(cause, "Rename one of the files, or list only one.", stops_install=True)
            return
        recipe = fit_recipe(recipe, self._board, self._survey)
        self.require(job.check_complete, recipe)
        self.require(check_startup_flags, recipe)
        if unmet := unmet_requirements(recipe, self._board, self._survey):
            cause = f"{recipe['name']} cannot work on this board. {unmet.cause}"
            self._problem(cause, self._chooser.alternatives(reference), stops_install=True)
            return
        bazel = self.attempt(self._chooser.bazel_for, recipe)
        python, cuda_steps = self.add_needs(recipe, installs=True)
        self._offer_alternatives(recipe)
        if bazel:
            self._need(bazel["packages"], bazel["disk_mb"], bazel["memory_mb"])
        self.plan["downloads"] += filter(
            None, [recipe["source"], bazel and bazel["source"], *recipe["python_downloads"]]
        )
        if recipe["speech"]:
            self.plan["downloads"] += speech.downloads(recipe)
            for error in speech.problems(recipe, self._survey):
                self._problem(error.cause, error.remedy, stops_install=True)
        parts, role = key_parts(recipe, self._board, python), "deepspeech" if recipe["speech"] else "tensorflow"
        installs = self._variable(f"{role}_install")
        self.plan["builds"].append(
            {
                "recipe": reference,
                "name": recipe["name"],
                "key": digest(parts),
                "key_parts": public_parts(parts),
                "install": install_settings(recipe, self._board, python),
                "mirror_packages": job.system_packages(recipe, self._board, python and {**python, "headers": False}),
                "description": recipe["description"],
                "reasons": list(reasons),
                "bazel": bazel and {key: bazel[key] for key in ("version", "method", "jdk")},
                "bazel_id": bazel and self._bazel_id(bazel),
                "python": python and {key: python[key] for key in ("path", "version")},
                "python_packages": public_requirements(recipe["python_packages"] * job.makes_virtualenv(recipe)),
                "cuda": recipe["cuda_version"] or None,
                "cudnn": recipe["cudnn_version"] or expected_board(recipe, self._board)["cudnn"],
                "cuda_steps": cuda_steps,
                "compute_capability": recipe["compute_capability"] or self._board["compute_capability"],
                "compiler": recipe["compiler"],
                "fixups": list(dict.fromkeys(fixup["name"] for fixup in recipe["fixups"])),
                "targets": recipe["targets"],
                "role": role,
                "installs": installs is None or bool(self.require(values.flag, installs, f"{role}_install")),
                "later_steps": speech.plan_lines(recipe) if recipe["speech"] else [],
            }
        )

    def add_needs(self, recipe: Recipe, installs: bool) -> tuple[Facts | None, list[str]]:
        """The Python chosen, and CUDA's steps. Unless the playbook `installs`, what is missing is a problem."""
        recipe = fit_recipe(recipe, self._board, self._survey)
        python = (self.require if makes_wheel(recipe) else self.attempt)(python_for, recipe, self._survey)
        cuda_steps = self._add_cuda(recipe, installs) if recipe["cuda"] else []
        self.attempt(compiler_for, recipe, self._board)
        packages = job.system_packages(recipe, self._board, python if installs else None)
        if python:
            self._check_python(recipe, python, packages)
        if installs and not packages:
            self._check_commands()
        self.attempt(self._check_limit, recipe)
        self._need(packages, recipe["disk"], recipe["memory"])
        return python, cuda_steps

    def finish(self, controller_clock: int) -> dict[str, Any]:
        swap = {
            "path": self._variable("swap_path") or self._survey["folders"]["build_dir"]["path"] + "/swapfile",
            "memory_needed": self._variable("swap_memory_needed") or self.plan["memory_mb"],
        }
        power = self._variable("power_fastest")
        self.plan["power_fastest"] = bool(power and self.attempt(values.flag, power, "power_fastest"))
        self.plan["root_reasons"] += ["set the power mode"] * self.plan["power_fastest"]
        sharing = self.require(sharing_packages, self._board, self._survey, self._variable) or []
        self._need(sharing, 0, 0)
        self.plan["install_packages"] = self._managed(
            sharing + [name for build in self.plan["builds"] for name in build["install"]["packages"]]
        )
        self.plan["member"] = self._member()
        return {**self.plan, "swap": swap, "clock_offset_s": self._survey["clock"] - controller_clock}

    def _bazel_id(self, bazel: Facts) -> str:
        """A bootstrapped binary serves every host where this is the same."""
        system = [self._board["architecture"], self._board["glibc"], self._board.get("distribution")]
        return f"{bazel['version']}-{digest([bazel['origin'], bazel['jdk'], system])[:16]}"

    def _member(self) -> dict[str, Any]:
        """What the choice of a group's builder goes by."""
        wish = self._variable("build_builder")
        return {
            "builder": None if wish in (None, "", "auto") else self.require(values.flag, wish, "build_builder"),
            "cores": self._board["cores"],
            "memory_mb": self._board["memory_mb"],
            "work": self._survey.get("work", {}),
        }

    def _managed(self, packages: list[str]) -> list[str]:
        manage = self._variable("packages_manage")
        managed = manage is None or self.require(values.flag, manage, "packages_manage")
        return list(dict.fromkeys(packages)) if managed else []

    def _need(self, packages: list[str], disk_mb: int, memory_mb: int) -> None:
        self.plan["packages"] = self._managed(self.plan["packages"] + packages)
        self.plan["disk_mb"] += disk_mb
        self.plan["memory_mb"] = max(self.plan["memory_mb"], memory_mb)

    def _problem(self, cause: str, remedy: str, stops_install: bool = False) -> None:
        problem = {"cause": cause, "remedy": remedy}
        for problems in ("problems", "install_problems") if stops_install else ("problems",):
            if problem not in self.plan[problems]:
                self.plan[problems].append(problem)

    def _offer_alternatives(self, recipe: Recipe) -> None:
        causes = [error.cause for error in self._chooser.obstacles(recipe)] if recipe["family"] else []
        if last := [problem for problem in self.plan["problems"] if problem["cause"] in causes][-1:]:
            last[0]["remedy"] += f" Or choose another recipe than {recipe['name']}. {self._chooser.alternatives()}"

    def _add_cuda(self, recipe: Recipe, installs: bool) -> list[str]:
        self.require(check_gpu_access, self._survey)
        cuda = self.require(plan_cuda, recipe, self._board, self._variable)
        if cuda is None:
            return []
        if installs:
            self.attempt(job.compute_capability, recipe, self._board)
            self.attempt(job.cudnn_version, recipe, supplied_board(recipe, self._board))
        for error in cuda.problems:
            self._problem(error.cause, error.remedy, stops_install=True)
        self.plan["install_root_reasons"] += [reason for reason in cuda.root_reasons if reason.startswith("install")]
        self.plan["root_reasons"] = list(dict.fromkeys(self.plan["root_reasons"] + cuda.root_reasons))
        self.plan["downloads"] += cuda.downloads
        self._need(cuda.packages, 0, 0)
        return cuda.lines

    def _check_python(self, recipe: Recipe, python: Facts, packages: list[str]) -> None:
        headers = f"python{python['version']}-dev"
        if makes_wheel(recipe) and not python["headers"] and headers not in packages:
            self._problem(f"{python['path']} has no headers (Python.h).", f"Install them; Debian calls them {headers}.")
        missing = [] if job.makes_virtualenv(recipe) else missing_python_packages(python, recipe["python_packages"])
        if missing := public_requirements(missing):
            self._problem(
                f"{python['path']} lacks {', '.join(missing)}, which may be missed only at the final packaging step.",
                f"Run: {shlex.join([python['path'], '-m', 'pip', 'install', *missing])}",
            )

    def _check_commands(self) -> None:
        for command in sorted({"bash", "g++", "tar"} - set(self._survey["commands"])):
            self._problem(f"{command} is not installed.", "Install it with this system's package manager.")

    def _check_limit(self, recipe: Recipe) -> None:
        name = "tensorflow_memory_limit" if self._variable("tensorflow_memory_limit") else "build_memory_limit"
        limit_mb = read_memory_limit(self._variable(name), name)
        if limit_mb and limit_mb < recipe["memory"]:
            raise FleetError(
                f"{name} is {format_size(limit_mb)}, but {recipe['name']} needs {format_size(recipe['memory'])}.",
                "Raise the limit, or remove it so that swap can help.",
            )


def recipe_references(value: object) -> list[str]:
    """A list, or names with commas between them. A path may contain spaces."""
    items = value if isinstance(value, list | tuple) else values.text(value or "", "build_recipe").split(",")
    return list(dict.fromkeys(filter(None, (values.text(item, "build_recipe") for item in items))))


def standalone_needs(variable: Variables) -> Recipe:
    """The preflight role's own variables, as a recipe for a build that somebody else runs."""
    given = {key: variable(f"preflight_{key}") for key in _STANDALONE_KEYS}
    needs = {**empty_recipe(), "name": "the build", "configure": False, "virtualenv": False}
    needs = with_toolkit_variables(overlay(needs, given, "preflight_"), variable)
    builds_wheel = bool(given["python"] or given["python_packages"])
    return {**needs, "artifacts": [{"files": "*.whl"}] * builds_wheel}
