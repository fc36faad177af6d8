"""A host's plan while it is put together, before the host has been asked what it lacks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..recipes.recipe_schema import Recipe
from ..records import Data, Problem
from ..tools.toolchain import Facts
from .model import Cuda, Identity, Install, Job, Packages


def role_of(recipe: Recipe) -> str:
    """Whose variables, such as ROLE_dir, hold for it. Those of `build` hold for every recipe."""
    return "deepspeech" if recipe["speech"] else "tensorflow" if recipe["engine"] == "bazel" else "build"


def survey_for(survey: Facts, role: str) -> Facts:
    """A role whose variables name another user or folder has a survey of its own."""
    return dict(survey.get("of_roles", {}).get(role, survey))


@dataclass(frozen=True)
class DraftBuild:
    references: tuple[str, str]
    identity: Identity
    survey: Facts
    install: Install | None
    cuda: Cuda | None
    mirror: str
    lines: list[str]
    install_lines: list[str]
    feeds_tfjs: bool
    job: Job | None = None


@dataclass
class Workplace:
    survey: Facts
    disk_mb: int = 0


@dataclass
class Draft:
    builds: list[DraftBuild] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    # Those of them that are done without where root cannot be had.
    optional_packages: list[str] = field(default_factory=list)
    # By their folders.
    workplaces: dict[str, Workplace] = field(default_factory=dict)
    memory_mb: int = 0
    root_reasons: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # What also holds for a host that only installs.
    install_packages: list[str] = field(default_factory=list)
    install_root_reasons: list[str] = field(default_factory=list)
    install_problems: list[Problem] = field(default_factory=list)
    apt: Packages = Packages()
    swap: Data = field(default_factory=dict)
    power: bool = False
    wish: bool | None = None
    after_install: str = ""

    def need(self, survey: Facts, packages: Iterable[str], disk_mb: int = 0, memory_mb: int = 0) -> None:
        self.packages = list(dict.fromkeys([*self.packages, *packages]))
        self.workplaces.setdefault(survey["folders"]["build_dir"]["path"], Workplace(survey)).disk_mb += disk_mb
        self.memory_mb = max(self.memory_mb, memory_mb)

    def object(self, problem: Problem, stops_install: bool = False) -> None:
        for problems in (self.problems, self.install_problems) if stops_install else (self.problems,):
            if all(known.cause != problem.cause for known in problems):
                problems.append(problem)

    def reword(self, old: Problem, new: Problem) -> None:
        for problems in (self.problems, self.install_problems):
            problems[:] = [new if problem == old else problem for problem in problems]


@dataclass(frozen=True)
class Findings:
    """The host's answers to a draft."""

    missing: tuple[str, ...] = ()
    # Refusals of the modules that were asked.
    problems: tuple[Problem, ...] = ()
    # What the module swap_area predicts.
    swap: Data = field(default_factory=dict)
    # Why root could not be had, where it is needed.
    root_refusal: str | None = None
    # What earlier runs have stored, by workplace.
    used_mb: dict[str, int] = field(default_factory=dict)
    clock_offset_s: int = 0
    # What the versions before the previous ones take up, where space is short.
    old_versions_mb: int = 0
