"""From a recipe and a host's facts to the steps of its one job. Pure."""

from __future__ import annotations

import posixpath
import shlex
from dataclasses import replace
from typing import Literal

from ...module_utils.errors import FleetError
from ...module_utils.jobs import kept_files
from ..engines.native import INSTALLED
from ..engines.registry import engine_of
from ..projects import deepspeech_steps
from ..recipes.inputs import prefix_of
from ..recipes.recipe_schema import Recipe, makes_wheel
from ..recipes.variants import python_for
from ..tools.toolchain import Facts, compiler_packages, python_system_packages
from . import needs, steps
from .cuda import supplied_board
from .disclosure import secrets_of
from .key import key_parts, of_the_compile
from .model import File, Install, Job, Step
from .python_steps import PythonSteps
from .rehearsal import Rehearsal
from .sites import makes_virtualenv, site_for
from .steps import Builder, Tools
from .wants import needs_a_shell

# Where the result goes: it stays in its tree, it is collected, only the downloads are, or there is none.
Goal = Literal["tree", "store", "mirror", "rehearsal"]

_OTHER_ENGINES = " If this is no Bazel project, set `engine` to cmake, make or pip instead."
_DECOMPRESSORS = {".bz2": ["bzip2"], ".xz": ["xz-utils"], ".zst": ["zstd"]}


def check_complete(recipe: Recipe, installs: bool = True) -> None:
    missing = [key for key in ("source", *engine_of(recipe).required, *["artifacts"] * installs) if not recipe[key]]
    if missing:
        remedy = " and ".join(f"the recipe's `{key}`" for key in missing)
        is_unsure = "targets" in missing and recipe["name"] != "tensorflow"
        raise FleetError(f"The build has no {' and no '.join(missing)}.", f"Set {remedy}.{_OTHER_ENGINES * is_unsure}")
    for key in (key for key in ("package_command", "configure_command") if needs_a_shell(recipe[key])):
        cause = f"`{key}` has an operator such as && or >, or starts with NAME=value, but no shell runs it."
        raise FleetError(cause, 'Write it as a list: [sh, -c, "first && second"].')
    if recipe["unpack"] and "folder" in recipe["source"]:
        raise FleetError("`unpack` is for an archive, and the source is a folder.", "Use a .gitignore instead.")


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
        site = site_for(fitted, self._board, python, builder, tools)
        self._configure = None
        if fitted["configure"] is not False:
            answers = self._engine.answers(fitted, self._board, site)
            self._configure = {**site.environment, **answers, **fitted["configure"]}
        keeps_answers = self._configure and fitted["keep_answers"]
        self.site = replace(site, environment=self._configure) if self._configure and keeps_answers else site
        self._root = self._engine.root(self.site)
        self.python = PythonSteps(fitted, self.site, python, self._root)
        self._of_the_compile = of_the_compile(key_parts(fitted, board, python))
        self._speech = deepspeech_steps.Speech(fitted, self.site, board["architecture"]) if fitted["speech"] else None

    def job(
        self, key: str, goal: Goal, lease: str = "", mirror_packages: tuple[str, ...] = (), test: Install | None = None
    ) -> Job:
        """Whatever does not need the compile comes before it. The builder will `test` the result so."""
        recipe, site, builder, speech = self._recipe, self.site, self.site.builder, self._speech
        finishing = self._finishing() if goal == "store" else []
        found = [{**seal, "kind": "recheck", "name": "recheck"} for seal in finishing[-1:]]
        # A mirror is made before the results that this one needs, so it gets only the downloads. So may a rehearsal.
        lacks = {"mirror": tuple(recipe["needed"]), "rehearsal": builder.unbuilt}.get(goal, ())
        can_configure, rehearsal = not lacks, Rehearsal(recipe, site, self._board, test, goal == "rehearsal")
        found += [*self._from_the_fleet(), *self._sources(), *[rehearsal.toolchain()] * (goal != "mirror")]
        lookups = {"tree": site.source, "unneeded": list(builder.unneeded), "is_shipped": bool(recipe["shipped"])}
        found += [steps.step("lookups", "lookups", "checking", **lookups)] * bool(builder.machine)
        found += [*needs.steps_for(recipe, site), *self.python.for_the_build()] if can_configure else []
        found += self.python.gather(goal == "mirror") if goal != "tree" else []
        found += [*site.tools.steps, _unvisited(site.source), *self._configuring() * can_configure]
        found += self._engine.fetch_steps(recipe, site, goal == "mirror") * can_configure
        if goal == "mirror":
            found += self._engine.mirror_steps(site, key, mirror_packages)
        else:
            found += [_unvisited(speech.tree), *speech.before_the_compile()] if speech else []
            found.append(rehearsal.rest(found, ", ".join(lacks)))
            found += self._compiling(key) + finishing if goal != "rehearsal" else []
        python = {"python": f'#!/bin/sh\nexec {shlex.quote(site.interpreter)} "$@"\n'} if site.interpreter else {}
        work = {
            "path": site.work,
            "commands": {**self._engine.commands(recipe, site), **python, **(speech.commands if speech else {})},
            "artifacts": [artifact["files"] for artifact in recipe["artifacts"]],
            "folders": self._engine.folders() + [kept_files.FOLDER] * ("folder" in recipe["source"]),
            "trees": [posixpath.basename(step["dest"]) for step in found if step["kind"] == "source"],
            "marks": [f"mirror-{builder.mirror_key or key}"],
        }
        state_dir = site.state_dir("build")
        profile = {f"{state_dir}/profile.json": builder.profile} if builder.profile else {}
        return Job(
            state_dir=state_dir,
            downloads=f"{builder.build_dir}/downloads",
            steps=tuple(found),
            files=tuple(self._files() + needs.files_for(recipe, site) * can_configure),
            key=key,
            work=work,
            neighbours=site.tools.neighbours,
            lease=lease,
            prefix=prefix_of(recipe),
            secrets=tuple(secrets_of(recipe)),
            keepsakes={**site.tools.keepsakes, **profile},
            facts=site.tools.facts,
        )

    def _files(self) -> list[File]:
        source, name, builder = self._recipe["source"], self.site.name, self.site.builder
        pinned = {key: value for key, value in source.items() if key != "ref"}
        return [
            File(source["name"], snapshot=source["snapshot"]) if "folder" in source else File(source["name"], pinned),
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

    def _sources(self) -> list[Step]:
        recipe, site, engine = self._recipe, self.site, self._engine
        options = {"members": recipe["unpack"], "spoilt_by": engine.spoilt_by}
        options["kept_files"] = f"{site.work}/{kept_files.FOLDER}" if "folder" in recipe["source"] else ""
        unpack = steps.tree("source", recipe["source"]["name"], site.source, self._id(), self._fixups(), **options)
        tidy = self._watch("tidy", packaging_job=site.state_dir("package"))
        return [tidy, *self._around_packaging("unpackage"), unpack, *(self._speech.sources() if self._speech else [])]

    def _configuring(self) -> list[Step]:
        recipe, site, engine = self._recipe, self.site, self._engine
        configuring = engine.configure_steps(recipe, site, self._configure, self._id())
        return [*engine.before_configure(recipe, site), *configuring, self._watch("listing")]

    def _compiling(self, key: str) -> list[Step]:
        recipe, site, speech = self._recipe, self.site, self._speech
        found = [*self._engine.compile_steps(recipe, site), self._watch("unedited")]
        found += [_unvisited(speech.tree), *speech.linking()] if speech else []
        found += self._engine.install_steps(recipe, site)
        if argv := site.filled(recipe["package_command"]):
            made = [pattern for step in found for pattern in step.get("creates", [])]
            wheels = [
                one["files"]
                for one in recipe["artifacts"]
                if one["files"].endswith(".whl") and one["files"] not in made
            ]
            after = ["source", "compile", *(step["name"] for step in found if step["kind"] == "install")]
            options = {"creates": wheels, "inputs": key, "after": after}
            # Such a folder outlasts the key.
            options["clears"] = wheels if self._root != site.project else []
            found += self._around_packaging("unpackaged")
            found.append(steps.command("package", "packaging", argv, self._root, site.environment, **options))
        return found

    def _finishing(self) -> list[Step]:
        recipe, site = self._recipe, self.site
        extras = deepspeech_steps.TEST_DATA if self._speech else needs.libraries_for(recipe, site)
        result = {"root": self._root, "tree": site.source, "artifacts": recipe["artifacts"], "if_present": extras}
        wheelhouse = f"{site.work}/wheelhouse" if makes_wheel(recipe) else ""
        return [*self.python.for_the_result(), steps.step("seal", "seal", "checking", wheelhouse=wheelhouse, **result)]

    def _watch(self, kind: str, **options: object) -> Step:
        recipe, in_tree = self._recipe, self._engine.writes_into_the_tree
        shipped = [] if in_tree else [artifact["files"] for artifact in recipe["artifacts"]]
        options.update(tree=self.site.source, generated=recipe["generated"], only_unpacked=in_tree, shipped=shipped)
        return steps.step(kind, kind, "checking", after=["source", "configure"], **options)

    def _around_packaging(self, kind: str) -> list[Step]:
        """Under Bazel, `tidy` can tell by itself what packaging has added."""
        site = self.site
        trees = [site.source, *[self._root] * (not self._engine.builds_in_the_tree)]
        options = {"source": site.source, "trees": trees, "installed": f"{self._root}/{INSTALLED}"}
        return [steps.step(kind, kind, "checking", **options)] * self._engine.writes_into_the_tree

    def _fixups(self) -> list[Step]:
        return [fixup for fixup in self._recipe["fixups"] if "repository" not in fixup]

    def _id(self) -> str:
        of_key = [self._of_the_compile] if self._engine.builds_in_the_tree else []
        of_key += ["without submodules"] * (self._recipe["source"].get("submodules") is False)
        # A configured tree remembers what it did not find.
        of_key += self.site.builder.paths
        return steps.tree_id(self._recipe["source"], self._recipe["unpack"], self._fixups(), *of_key)


def _unvisited(tree: str) -> Step:
    return steps.step("unvisited", "unvisited", "checking", tree=tree)
