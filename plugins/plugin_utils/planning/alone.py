"""The plans of the roles that are used alone. They raise at the first problem, and check no more than they need."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ...module_utils.cuda.record import LINK
from ...module_utils.errors import FleetError
from .. import values
from ..projects import deepspeech
from ..recipes.choice import Chooser
from ..recipes.inputs import with_toolkit_variables
from ..recipes.recipe_schema import Recipe, Variables, empty_recipe
from ..recipes.variants import fit_recipe, python_for, unmet_requirements
from ..records import Data, from_data
from ..tools import bazel_steps
from ..tools.toolchain import Facts
from . import builder, job
from .cuda import plan_cuda
from .draft import role_of
from .install import install_for
from .key import digest, key_parts
from .model import Account, Cuda, Install, Job, Needs
from .steps import Tools

_OF_A_JOB = ("deliver", "start", "wait")


@dataclass(frozen=True)
class RolePlan:
    needs: Needs
    # The task files that the role has on any host. `needs` names those that this host goes through.
    files: tuple[str, ...]
    job: Job | None = None
    install: Install | None = None
    notes: tuple[str, ...] = ()
    facts: Data = field(default_factory=dict)


@dataclass(frozen=True)
class RolePlanner:
    board: Facts
    survey: Facts
    variable: Variables
    pin: Callable[[Recipe], Recipe] = dict

    def jdk(self) -> RolePlan:
        version = self.variable("jdk_bazel_version")
        return self._of_tools(bazel_steps.jdk_tools(self.board, self.survey, self.variable, version))

    def bazel(self) -> RolePlan:
        choice = bazel_steps.bazel_for(empty_recipe(), self.board, self.variable)
        return self._of_tools(bazel_steps.bazel_tools(choice, self.board, self.survey, self.variable))

    def cuda(self) -> RolePlan:
        cuda, notes = self._cuda(with_toolkit_variables(empty_recipe(), self.variable))
        facts = {"cuda_toolkit_path": cuda.path, "cuda_lease": cuda.lease, "cuda_runtime": cuda.runtime}
        return RolePlan(self._needs(cuda.packages, cuda, "cuda"), ("packages", "cuda"), notes=notes, facts=facts)

    def build(self, role: str, recipe: Recipe | None) -> RolePlan:
        """`recipe` is the content of the role's, unless that names a family."""
        board, survey, variable = self.board, self.survey, self.variable
        reference = values.text(variable(f"{role}_recipe") or "", f"{role}_recipe")
        recipe = fit_recipe(self.pin(Chooser(board, survey, variable).choose(reference, recipe).recipe), board, survey)
        installs = values.flag(variable(f"{role}_install"), f"{role}_install")
        _check(recipe, role, reference, board, survey, installs)
        python, (cuda, notes) = python_for(recipe, survey), self._cuda(recipe) if recipe["cuda"] else (None, ())
        tools = Tools(program=variable(f"{role}_bazel") or "", environment=dict(variable("bazel_environment") or {}))
        planner = job.JobPlanner(recipe, board, survey, builder.alone(recipe, survey, variable), tools)
        packages = [*job.system_packages(recipe, board, python), *(cuda.packages if cuda else ())]
        install = self._install(recipe, planner, cuda) if installs else None
        found = planner.job(digest(key_parts(recipe, board, python)), "tree", cuda.lease if cuda else "", test=install)
        tasks = [*_OF_A_JOB, *["cuda"] * bool(cuda), *["install"] * installs]
        tasks += ["cuda_link"] if cuda and (cuda.lease != LINK or survey["cuda_is_swapped"]) else []
        files = ("packages", "cuda", "deliver", "cuda_link", "start", "wait", "install")
        return RolePlan(self._needs(tuple(packages), cuda, *tasks), files, found, install, notes)

    def _install(self, recipe: Recipe, planner: job.JobPlanner, cuda: Cuda | None) -> Install:
        install, site = install_for(recipe, self.board, self.survey, self.variable, cuda), planner.site
        data = {"EDGEBUILD_SPEECH_DATA": f"{site.work}/speech/data"} if recipe["speech"] else {}
        return replace(
            install,
            environment={**install.environment, **data},
            root=site.source,
            artifacts=tuple(recipe["artifacts"]),
            python_packages=tuple(recipe["python_packages"]),
            pip_environment=planner.python.environment,
            state_dir=site.state_dir("install"),
        )

    def _cuda(self, recipe: Recipe) -> tuple[Cuda, tuple[str, ...]]:
        plan = plan_cuda(recipe, self.board, self.survey, self.variable)
        if plan.problems:
            raise FleetError("\n".join(problem.as_result()["msg"] for problem in plan.problems))
        return plan.cuda, tuple(plan.lines)

    def _of_tools(self, tools: Tools) -> RolePlan:
        build_dir = self.survey["folders"]["build_dir"]["path"]
        state_dir = tools.neighbours[0] if tools.neighbours else f"{build_dir}/runs/jdk"
        found = Job(state_dir, f"{build_dir}/downloads", tools.steps, tools.files, keepsakes=tools.keepsakes)
        needs = self._needs(tools.packages, None, *_OF_A_JOB)
        return RolePlan(needs, ("packages", *_OF_A_JOB), found, facts=tools.facts)

    def _needs(self, packages: tuple[str, ...], cuda: Cuda | None, *tasks: str) -> Needs:
        apt = replace(builder.apt_settings(self.variable), names=packages)
        return Needs(from_data(Account, self.survey["user"]), ("packages", *tasks), packages=apt, cuda=cuda)


def _check(recipe: Recipe, role: str, reference: str, board: Facts, survey: Facts, installs: bool) -> None:
    if recipe["engine"] != "bazel":
        raise FleetError(
            f"{reference} has the engine {recipe['engine']}, and this role is for Bazel.", "Use build.yml."
        )
    if role_of(recipe) != role and recipe["speech"]:
        raise FleetError(f"{reference} has the key `speech`.", "Build it with the deepspeech role.")
    if role_of(recipe) != role:
        remedy = "Extend a recipe such as deepspeech-0.9, or use the tensorflow role."
        raise FleetError(f"{reference} has no key `speech`.", remedy)
    job.check_complete(recipe, installs)
    problems = [unmet_requirements(recipe, board, survey)]
    problems += deepspeech.problems(recipe, survey) if recipe["speech"] else []
    for problem in filter(None, problems):
        raise problem
