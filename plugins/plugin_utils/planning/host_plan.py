"""What will happen on one host, and what stands in the way. It reads recipes, and contacts no host."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ...module_utils.errors import FleetError, naming_variables
from ...module_utils.sizes import format_size
from .. import values
from ..engines.registry import engine_of
from ..projects import deepspeech
from ..recipes.choice import Choice, Chooser
from ..recipes.inputs import prefix_of
from ..recipes.recipe_files import families
from ..recipes.recipe_schema import Recipe, Variables, makes_wheel, uses_cudnn
from ..recipes.variants import compiler_for, fit_recipe, python_for, unmet_requirements
from ..records import Problem
from ..store.lock import Lock
from ..store.store import entry_name
from ..tools.toolchain import Facts, compiler_version, missing_python_packages
from . import builder, cuda, job, wording
from .disclosure import check_startup_flags, public_requirements, secrets_of
from .draft import Draft, DraftBuild, role_of, survey_for
from .file_sharing import sharing_packages
from .identity import identify
from .install import install_for
from .needs import like_its_needs
from .rehearsal import estimate_line
from .sites import makes_virtualenv
from .steps import Tools

T = TypeVar("T")


class Planner:
    """Goes on after a problem, so that the user hears of all of them at once."""

    def __init__(
        self,
        board: Facts,
        survey: Facts,
        variable: Variables,
        goal: job.Goal = "store",
        lock: Lock | None = None,
        pin: Callable[[Recipe], Recipe] = dict,
    ) -> None:
        """`pin` fixes a source that moves."""
        self._board, self._survey, self._variable, self._goal, self._lock = board, survey, variable, goal, lock or {}
        self._chooser, self._pin = Chooser(board, survey, variable), pin
        # By name, as each was chosen and as it was fitted.
        self._added: dict[str, tuple[Recipe, Recipe]] = {}
        self._prefix, self._mirrored = "", set[str]()
        self.draft = Draft()

    @property
    def recipes(self) -> list[Recipe]:
        """As they were fitted."""
        return [fitted for dummy, fitted in self._added.values()]

    def attempt(self, decide: Callable[..., T], *arguments: Any, stops_install: bool = False) -> T | None:
        try:
            return decide(*arguments)
        except FleetError as error:
            self.draft.object(Problem(error.cause, naming_variables(error.remedy, self._prefix)), stops_install)
            return None

    def require(self, decide: Callable[..., T], *arguments: Any) -> T | None:
        """As attempt, where a problem also stops a host that only installs."""
        return self.attempt(decide, *arguments, stops_install=True)

    def add(self, reference: str, recipe: Recipe | None = None, needers: tuple[str, ...] = ()) -> Recipe | None:
        """A recipe's name or path, or a family, after those that it needs. `recipe` is its content, if read already."""
        self._prefix = ""
        if not (choice := self.require(self._chooser.choose, reference, recipe)):
            return None
        chosen, fitted = self._added.get(choice.recipe["name"], (None, None))
        if chosen != choice.recipe:
            fitted = self.require(self._fit, choice, needers)
            if not (fitted and self.require(self._admit, choice.reference, fitted)):
                return None
            self._add((reference, choice.reference), fitted, choice.reasons)
            self._added[fitted["name"]] = choice.recipe, fitted
        for companion in choice.recipe["companions"] if reference != choice.reference else ():
            self.add(companion)
        return fitted

    def add_needs(self, recipe: Recipe, installs: bool) -> tuple[Facts | None, cuda.CudaPlan | None]:
        """Unless the playbook `installs`, what is missing is a problem."""
        recipe, survey = fit_recipe(recipe, self._board, self._survey), survey_for(self._survey, role_of(recipe))
        python = self.attempt(python_for, recipe, survey, stops_install=makes_wheel(recipe))
        toolkit = self._add_cuda(recipe, survey, installs) if recipe["cuda"] else None
        self.attempt(self._check_compiler, recipe)
        packages = job.system_packages(recipe, self._board, python if installs else None)
        if python:
            self._check_python(recipe, python, packages)
        is_brought = recipe["engine"] != "bazel" and self._board["package_manager"] == "apt"
        if installs and not (packages or recipe["compiler"] or is_brought):
            self._check_commands()
        self.attempt(self._check_limit, recipe)
        engine = engine_of(recipe)
        self.draft.need(survey, packages, recipe["disk"] or engine.disk_mb, recipe["memory"] or engine.memory_mb)
        return python, toolkit

    def finish(self) -> Draft:
        draft, variable, self._prefix = self.draft, self._variable, ""
        power, wish = variable("power_fastest"), variable("build_builder")
        draft.power = bool(power and self.attempt(values.flag, power, "power_fastest"))
        draft.root_reasons += ["set the power mode"] * draft.power
        draft.wish = None if wish in (None, "", "auto") else self.require(values.flag, wish, "build_builder")
        draft.apt = self.require(builder.apt_settings, variable) or draft.apt
        for survey in (self._survey, *self._survey.get("of_roles", {}).values()):
            draft.install_packages += self.require(sharing_packages, self._board, survey, variable) or []
        draft.need(self._survey, draft.install_packages)
        draft.swap = builder.swap_options(self._survey, variable, draft.memory_mb)
        return draft

    def _fit(self, choice: Choice, needers: tuple[str, ...]) -> Recipe | None:
        name, needed = choice.recipe["name"], dict[str, str]()
        if name in needers:
            remedy = "If those are two files of one name, rename one, since a file's name is that of its install."
            raise FleetError(f"Recipes cannot need each other: {' needs '.join([*needers, name])}.", remedy)
        found = [self.add(reference, None, (*needers, name)) for reference in choice.recipe["needs"]]
        if not all(found):
            return None
        others, keys = list(filter(None, found)), {one.identity.name: one.identity.key for one in self.draft.builds}
        for other in others:
            needed.update(other["needed"], **{other["name"]: entry_name(other["name"], keys[other["name"]])})
        self._prefix = prefix_of(choice.recipe)
        files = [path for one in (choice.recipe, *others) for path in one["recipe_files"]]
        recipe = {**like_its_needs(self._pin({**choice.recipe, "recipe_files": files}), others), "needed": needed}
        recipe["needed_secrets"] = [secret for other in others for secret in secrets_of(other)]
        return fit_recipe(recipe, self._board, self._survey)

    def _admit(self, reference: str, recipe: Recipe) -> bool:
        if other := next((one.references[1] for one in self.draft.builds if one.identity.name == recipe["name"]), None):
            cause = f"The recipes {other} and {reference} would both be built and installed as {recipe['name']}."
            raise FleetError(cause, "Rename one of the files, or list only one.")
        self.require(job.check_complete, recipe)
        self.require(check_startup_flags, recipe)
        if unmet := unmet_requirements(recipe, self._board, self._survey):
            cause = f"{recipe['name']} cannot work on this board. {unmet.cause}"
            raise FleetError(cause, self._chooser.alternatives(recipe, reference))
        return True

    def _add(self, references: tuple[str, str], recipe: Recipe, reasons: Sequence[str]) -> None:
        board, variable, role = self._board, self._variable, role_of(recipe)
        survey, installer = survey_for(self._survey, role), survey_for(self._survey, "artifacts")
        # Tools serve every recipe, so they stay in build_dir where the same user builds.
        toolshed = self._survey if survey["user"] == self._survey["user"] else survey
        tools = self.attempt(engine_of(recipe).tools, recipe, board, toolshed, variable) or Tools()
        python, toolkit = self.add_needs(recipe, installs=True)
        self._offer_alternatives(recipe)
        self.draft.optional_packages += [name for name in tools.optional_packages if name not in self.draft.packages]
        self.draft.need(toolshed, tools.packages + tools.optional_packages, tools.disk_mb, tools.memory_mb)
        for error in deepspeech.problems(recipe, survey) if recipe["speech"] else []:
            self.draft.object(Problem.of(error), stops_install=True)
        wanted, supply = variable(f"{role}_install") if role != "build" else None, toolkit.cuda if toolkit else None
        installs = wanted is None or self.require(values.flag, wanted, f"{role}_install")
        install = self.require(install_for, recipe, board, installer, variable, supply) if installs else None
        self.draft.install_packages += [*(install.packages if install else ()), *(supply.packages if supply else ())]
        identity = identify(recipe, board, survey, python)
        lines = wording.RecipeLines(recipe, board, reasons, install)
        found = DraftBuild(
            references=references,
            identity=identity,
            survey=survey,
            install=install,
            cuda=supply,
            mirror=builder.mirror_of(identity, variable)[0] if self._goal != "mirror" else "",
            lines=lines.of_a_builder(tools, python, toolkit.lines if toolkit else []),
            install_lines=lines.of_an_installer(),
            feeds_tfjs=bool(install and variable("tfjs_node_path")),
        )
        planned = None if self.draft.problems else self.attempt(self._with_job, recipe, found, tools)
        self.draft.builds.append(planned or found)

    def _with_job(self, recipe: Recipe, build: DraftBuild, tools: Tools) -> DraftBuild:
        place = builder.for_the_fleet(recipe, build.identity, build.survey, self._variable, self._lock, self._goal)
        python = python_for(recipe, build.survey)
        # A host that builds from the mirror may lack what this one has.
        packages = job.system_packages(recipe, self._board, python and {**python, "headers": False})
        self._mirrored.update(packages, self.draft.packages, self.draft.install_packages)
        mirrored = tuple(sorted(self._mirrored))
        planner = job.JobPlanner(recipe, self._board, build.survey, place, tools)
        # Another user may have other programs and modules, and another's access to the GPU.
        is_same_user = survey_for(self._survey, "artifacts")["user"] == build.survey["user"]
        test = build.install if is_same_user or place.machine else None
        planned = planner.job(build.identity.key, self._goal, build.cuda.lease if build.cuda else "", mirrored, test)
        # A container or a service may be kept to some of the board's.
        board = {**self._board, "cores": build.survey.get("usable_cores", self._board["cores"])}
        board["memory_mb"] = build.survey.get("machine_memory_mb", board["memory_mb"])
        estimate = estimate_line(builder.known_profile(place), board, recipe, place.memory_limit_mb)
        return replace(build, job=planned, lines=build.lines + [f"  {estimate}"] * bool(estimate))

    def _offer_alternatives(self, recipe: Recipe) -> None:
        causes = [error.cause for error in self._chooser.obstacles(recipe)] if recipe["family"] in families() else []
        for problem in [problem for problem in self.draft.problems if problem.cause in causes][-1:]:
            advice = f" Or choose another recipe than {recipe['name']}. {self._chooser.alternatives(recipe)}"
            self.draft.reword(problem, replace(problem, remedy=problem.remedy + advice))

    def _add_cuda(self, recipe: Recipe, survey: Facts, installs: bool) -> cuda.CudaPlan | None:
        self.require(cuda.check_gpu_access, survey_for(self._survey, "artifacts"))
        plan = self.require(cuda.plan_cuda, recipe, self._board, survey, self._variable)
        if plan is None:
            return None
        if installs:
            self.attempt(cuda.compute_capability, recipe, self._board)
        if installs and uses_cudnn(recipe):
            self.attempt(cuda.cudnn_version, recipe, cuda.supplied_board(recipe, self._board))
        for error in plan.problems:
            self.draft.object(Problem.of(error), stops_install=True)
        self.draft.install_root_reasons += [reason for reason in plan.root_reasons if reason.startswith("install")]
        self.draft.root_reasons += plan.root_reasons
        self.draft.need(survey, plan.cuda.packages)
        return plan

    def _check_compiler(self, recipe: Recipe) -> None:
        if compiler_for(recipe, self._board) and compiler_version(self._board, recipe["compiler"]) is None:
            raise FleetError(
                f"The compiler {recipe['compiler']} is not on this host, or does not run.",
                "Install it, correct its path, or add a host that has it to the run.",
            )

    def _check_python(self, recipe: Recipe, python: Facts, packages: list[str]) -> None:
        headers = f"python{python['version']}-dev"
        if makes_wheel(recipe) and not python["headers"] and headers not in packages:
            cause = f"{python['path']} has no headers (Python.h)."
            self.draft.object(Problem(cause, f"Install them; Debian calls them {headers}."))
        missing = [] if makes_virtualenv(recipe) else missing_python_packages(python, recipe["python_packages"])
        if missing := public_requirements(missing):
            cause = f"{python['path']} lacks {', '.join(missing)}, which may be missed only at the packaging step."
            self.draft.object(Problem(cause, f"Run: {shlex.join([python['path'], '-m', 'pip', 'install', *missing])}"))

    def _check_commands(self) -> None:
        for command in sorted({"bash", "g++", "tar"} - set(self._survey["commands"])):
            self.draft.object(Problem(f"{command} is not installed.", "Install it with this system's package manager."))

    def _check_limit(self, recipe: Recipe) -> None:
        name, limit_mb = builder.memory_limit(recipe, self._variable)
        if limit_mb and limit_mb < recipe["memory"]:
            raise FleetError(
                f"{name} is {format_size(limit_mb)}, but {recipe['name']} needs {format_size(recipe['memory'])}.",
                "Raise the limit, or remove it so that swap can help.",
            )
