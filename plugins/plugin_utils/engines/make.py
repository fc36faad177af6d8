"""make: the recipe's `flags` and `targets` are its arguments."""

from __future__ import annotations

import re

from ..planning import steps
from ..planning.model import Step
from ..planning.steps import Site, Tools
from ..recipes.recipe_schema import Recipe, Variables
from ..tools.toolchain import Facts, cxx_beside
from .engine import Engine

_ASSIGNMENT = re.compile(r"\w+ *[:+?]*=")
_JOBS = re.compile(r"(?:^| )(?:-[a-zA-Z]*j ?|--jobs[= ])(\d+)\b")


class Make(Engine):
    defaults = {"configure": False, "configure_creates": "Makefile"}
    builds_in_the_tree = True

    def tools(self, recipe: Recipe, board: Facts, survey: Facts, variable: Variables) -> Tools:
        environment = {"CXX": cxx_beside(recipe["compiler"])} if recipe["compiler"] else {}
        packages = ("make",) if board["package_manager"] == "apt" else ()
        return Tools(program="make", environment=environment, packages=packages, line="make")

    def compile_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        given = _JOBS.findall(" ".join([site.environment.get("MAKEFLAGS", ""), *site.flags]))
        argv = ["make", *(flag for flag in site.flags if not _ASSIGNMENT.match(flag)), *recipe["targets"]]
        environment = with_assignments(site.environment, [flag for flag in site.flags if _ASSIGNMENT.match(flag)])
        limits = {"memory_limit_mb": site.builder.memory_limit_mb, "most_jobs": int(given[-1]) if given else 0}
        options = {"argv": argv, "chdir": site.source, "environment": environment, "after": ["source", "configure"]}
        return [steps.step("make", "compile", "make", **options, **limits)]


def with_assignments(environment: dict[str, str], assignments: list[str]) -> dict[str, str]:
    """make takes these as it would on its command line, where anybody on the host could read a password."""
    words = [re.sub(r"([\\\s])", r"\\\1", word).replace("$", "$$") for word in assignments]
    flags = " ".join([environment.get("MAKEFLAGS", ""), "--", *words])
    return {**environment, "MAKEFLAGS": flags} if words else environment
