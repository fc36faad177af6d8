"""From a recipe and a host's facts to the steps of its one job. Pure."""

from __future__ import annotations

import posixpath
import shlex
from dataclasses import replace
from typing import Literal

from ...module_utils.errors import FleetError
from ..engines.registry import engine_of
from ..projects import deepspeech_steps
from ..recipes.recipe_schema import Recipe, makes_wheel
from ..recipes.variants import compiler_for, python_for
from ..tools.toolchain import Facts, compiler_packages, python_system_packages
from . import steps
from .cuda import supplied_board
from .disclosure import secrets_of
from .draft import role_of
from .model import File, Job, Step
from .python_steps import PythonSteps
from .steps import Builder, Site, Tools

# Where the result goes: it stays in its tree, it is collected, or only the downloads are.
Goal = Literal["tree", "store", "mirror"]

_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_DECOMPRESSORS = {".bz2": ["bzip2"], ".xz": ["xz-utils"], ".zst": ["zstd"]}


def makes_virtualenv(recipe: Recipe) -> bool:
    return bool(recipe["virtualenv"] and recipe["python_packages"])


def check_complete(recipe: Recipe, installs: bool = True) -> None:
    for key in ("source", *engine_of(recipe).required, *(("artifacts", "smoke_test") if installs else ())):
        if not recipe[key]:
            raise FleetError(f"The build has no {key}.", f"Give `{key}` in the recipe, or set tensorflow_{key}.")


def system_packages(recipe: Recipe, board: Facts, python: Facts | None) -> list[str]:
    """A recipe names Debian's packages. On other systems the user installs their like."""
    if board["package_manager"] != "apt":
        return []
    wheel, suffix = makes_wheel(recipe), posixpath.splitext((recipe["source"] or {"name": ""})["name"])[1]
    for_python = python_system_packages(board, python, wheel, wheel or makes_virtualenv(recipe)) if python else []
    for_compiler = compiler_packages(board, recipe["compiler"])
    return [*recipe["packages"], *for_compiler, *for_python, *_DECOMPRESSORS.get(suffix, [])]


class JobPlanner:
    def __init__(self, fitted: Recipe, board: Facts, survey: Facts, builder: Builder, tools: Tools) -> None:
        self._recipe, self._engine = fitted, engine_of(fitted)
        python, self._board = python_for(fitted, survey), supplied_board(fitted, board)
        site = _site(fitted, self._board, python, builder, tools)
        self._configure = None
        if fitted["configure"] is not False:
            answers = self._engine.answers(fitted, self._board, site)
            self._configure = {**site.environment, **answers, **fitted["configure"]}
        keeps_answers = self._configure and fitted["keep_answers"]
        self.site = replace(site, environment=self._configure) if self._configure and keeps_answers else site
        self.python = PythonSteps(fitted, self.site, python)
        self._speech = deepspeech_steps.Speech(fitted, self.site, board["architecture"]) if fitted["speech"] else None

    def job(self, key: str, goal: Goal, lease: str = "", mirror_packages: tuple[str, ...] = ()) -> Job:
        """What is quick and may fail comes first, and what needs the network before the compile."""
        recipe, site, builder, speech = self._recipe, self.site, self.site.builder, self._speech
        finishing = self._finishing() if goal == "store" else []
        found = [{**seal, "kind": "recheck", "name": "recheck"} for seal in finishing[-1:]]
        found += [*self._from_the_fleet(), *self._sources(key), *self.python.for_the_build()]
        found += self.python.gather(goal == "mirror") if goal != "tree" else []
        found += [*site.tools.steps, _unvisited(site.source), *self._configuring(key)]
        found += self._engine.fetch_steps(recipe, site, goal == "mirror")
        if goal == "mirror":
            found += self._engine.mirror_steps(site, key, mirror_packages)
        else:
            found += self._compiling(key) + finishing
        python = {"python": f'#!/bin/sh\nexec {shlex.quote(site.interpreter)} "$@"\n'} if site.interpreter else {}
        work = {
            "path": site.work,
            "commands": {**self._engine.commands(recipe, site), **python, **(speech.commands if speech else {})},
            "artifacts": [artifact["files"] for artifact in recipe["artifacts"]],
            "marks": [f"mirror-{builder.mirror_key or key}"],
        }
        state_dir = site.state_dir("build")
        profile = {f"{state_dir}/profile.json": builder.profile} if builder.profile else {}
        return Job(
            state_dir=state_dir,
            downloads=f"{builder.build_dir}/downloads",
            steps=tuple(found),
            files=tuple(self._files()),
            key=key,
            work=work,
            neighbours=site.tools.neighbours,
            lease=lease,
            role=role_of(recipe),
            secrets=tuple(secrets_of(recipe)),
            keepsakes={**site.tools.keepsakes, **profile},
            facts=site.tools.facts,
        )

    def _files(self) -> list[File]:
        source, name, builder = self._recipe["source"], self.site.name, self.site.builder
        return [
            File(source["name"], source),
            *(self._speech.files if self._speech else []),
            *self.python.files,
            *self.site.tools.files,
            *[File(f"{name}-profile.json", path=builder.profile)] * bool(builder.profile),
            *[File(f"{name}-mirror.tar.gz", path=f"{builder.mirror}/build.tar.gz")] * bool(builder.mirror),
        ]

    def _from_the_fleet(self) -> list[Step]:
        site, builder, found = self.site, self.site.builder, []
        if builder.profile:
            dest = f"{site.state_dir('build')}/profile.json"
            found.append(steps.step("profile", "profile", "unpacking", files=[f"{site.name}-profile.json"], dest=dest))
        if builder.mirror:
            options = {"dest": builder.build_dir, "mark": f"{site.work}/mirror-{builder.mirror_key}"}
            found.append(steps.step("mirror", "mirror", "unpacking", files=[f"{site.name}-mirror.tar.gz"], **options))
        return found

    def _sources(self, key: str) -> list[Step]:
        recipe, site, in_tree = self._recipe, self.site, self._engine.builds_in_the_tree
        options = {"members": recipe["unpack"], "spoilt_by": "compile" if in_tree else ""}
        unpack = steps.tree("source", recipe["source"]["name"], site.source, self._id(key), self._fixups(), **options)
        tidy = self._watch("tidy", packaging_job=site.state_dir("package"))
        return [tidy, unpack, *(self._speech.sources() if self._speech else [])]

    def _configuring(self, key: str) -> list[Step]:
        """Skipped while its inputs are the same: up to TensorFlow 1.0, every configure wipes the build."""
        if self._configure is None:
            return [self._watch("listing")]
        site, argv = self.site, ["bash", "./configure"]
        options = {"creates": [self._recipe["configure_creates"]], "inputs": [self._id(key), site.tools.program]}
        options.update(after=["source"], own_job=site.state_dir("configure"))  # type: ignore[call-overload]
        configure = steps.command("configure", "./configure", argv, site.source, self._configure, **options)
        return [configure, self._watch("listing")]

    def _compiling(self, key: str) -> list[Step]:
        recipe, site, speech = self._recipe, self.site, self._speech
        found = [*self._engine.compile_steps(recipe, site), self._watch("unedited")]
        found += [_unvisited(speech.tree), *speech.linking()] if speech else []
        if recipe["package_command"]:
            argv = [word.replace("{source}", site.source) for word in recipe["package_command"]]
            wheels = [artifact["files"] for artifact in recipe["artifacts"] if artifact["files"].endswith(".whl")]
            options = {"creates": wheels, "inputs": key, "after": ["source", "compile"]}
            found.append(steps.command("package", "packaging", argv, site.source, site.environment, **options))
        return found

    def _finishing(self) -> list[Step]:
        site, test_data = self.site, deepspeech_steps.TEST_DATA if self._speech else []
        result = {"root": site.source, "artifacts": self._recipe["artifacts"], "test_data": test_data}
        wheelhouse = f"{site.work}/wheelhouse" if makes_wheel(self._recipe) else ""
        return [*self.python.for_the_result(), steps.step("seal", "seal", "checking", wheelhouse=wheelhouse, **result)]

    def _watch(self, kind: str, **options: object) -> Step:
        recipe, in_tree = self._recipe, self._engine.builds_in_the_tree
        # What a tool adds to its own tree cannot be told from what people add.
        shipped = [] if in_tree else [artifact["files"] for artifact in recipe["artifacts"]]
        options.update(tree=self.site.source, generated=recipe["generated"], only_unpacked=in_tree, shipped=shipped)
        return steps.step(kind, kind, "checking", after=["source", "configure"], **options)

    def _fixups(self) -> list[Step]:
        return [fixup for fixup in self._recipe["fixups"] if "repository" not in fixup]

    def _id(self, key: str) -> str:
        of_key = [key] if self._engine.builds_in_the_tree else []
        return steps.tree_id(self._recipe["source"], self._recipe["unpack"], self._fixups(), *of_key)


def _unvisited(tree: str) -> Step:
    return steps.step("unvisited", "unvisited", "checking", tree=tree)


def _site(recipe: Recipe, board: Facts, python: Facts | None, builder: Builder, tools: Tools) -> Site:
    work, compiler = f"{builder.build_dir}/work/{recipe['name']}", compiler_for(recipe, board)
    virtualenv, version = f"{work}/venv" if makes_virtualenv(recipe) else "", python["version"] if python else ""
    # The same in every login, since PATH is part of every action's key.
    path = ":".join([f"{work}/bin", *([f"{virtualenv}/bin"] if virtualenv else []), _SYSTEM_PATH])
    given = {name: text.replace("{python_version}", version) for name, text in recipe["environment"].items()}
    flags = recipe["flags"] + (recipe["cuda_flags"] if recipe["cuda"] else []) + recipe["extra_flags"]
    return Site(
        name=recipe["name"],
        builder=builder,
        tools=tools,
        virtualenv=virtualenv,
        interpreter=f"{virtualenv}/bin/python" if virtualenv else python["path"] if python else "",
        environment={"PATH": path, **({"CC": compiler} if compiler else {}), **tools.environment, **given},
        flags=[flag.replace("{python_version}", version) for flag in flags],
    )
