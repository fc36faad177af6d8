"""make: the recipe's `flags` and `targets` are its arguments."""

from __future__ import annotations

import re

from ..planning import steps
from ..planning.model import Step
from ..planning.steps import Site, Tools
from ..recipes.recipe_schema import Recipe, Variables
from ..records import Data
from ..tools.toolchain import Facts
from .native import ALL_THAT_IS_INSTALLED, INSTALLED, OWN_LIBRARIES, Native, configure_step, ships_its_install

_ASSIGNMENT = re.compile(r"\w+ *[:+?]*=")
_JOBS = re.compile(r"(?:^| )(?:-[a-zA-Z]*j ?|--jobs[= ])(\d+)\b")
# Many a project has no such script, and some that have one bring a Makefile that only says to run it.
_CONFIGURE = ["sh", "-c", "[ ! -f configure ] || { [ -x configure ] && exec ./configure || exec bash ./configure; }"]
_IF_IT_CAN = ["sh", "-c", '"$@" >/dev/null 2>&1 || true', "sh"]


class Make(Native):
    defaults = {"configure": {}, "configure_creates": "", "artifacts": ALL_THAT_IS_INSTALLED}
    builds_in_the_tree = True
    spoilt_by = "compile"

    def tools(self, recipe: Recipe, board: Facts, survey: Facts, variable: Variables) -> Tools:
        packages = ("make",) if board["package_manager"] == "apt" else ()
        return Tools(packages=packages, line="make") + super().tools(recipe, board, survey, variable)

    def environment(self, recipe: Recipe, site: Site) -> dict[str, str]:
        return {**super().environment(recipe, site), "LD_RUN_PATH": OWN_LIBRARIES}

    def configure_steps(self, recipe: Recipe, site: Site, environment: dict[str, str] | None, tree: str) -> list[Step]:
        argv = site.filled(recipe["configure_command"]) or _CONFIGURE
        found = [configure_step(recipe, site, argv, environment)] if environment else []
        # A folder may hold what its owner's own make has generated.
        make, variables = _call(site)
        options = {"inputs": [], "after": ["source"]}
        clean = steps.command("clean", "make clean", [*_IF_IT_CAN, *make, "clean"], site.project, variables, **options)
        return found + [clean] * ("folder" in recipe["source"])

    def compile_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        given = _JOBS.findall(" ".join([site.environment.get("MAKEFLAGS", ""), *site.flags]))
        make, environment = _call(site)
        options: Data = {
            "make": make,
            "argv": make + recipe["targets"],
            "chdir": site.project,
            "environment": environment,
        }
        options.update(memory_limit_mb=site.builder.memory_limit_mb, most_jobs=int(given[-1]) if given else 0)
        options.update(after=["source", "configure"], must_install=ships_its_install(recipe))
        return [steps.step("make", "compile", "make", **options)]

    def install_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        make, environment = _call(site)
        options: Data = {"kind": "install", "into": INSTALLED, "inputs": [], "after": ["compile"]}
        options.update(ways=[["DESTDIR"], ["PREFIX", "prefix"]], memory_limit_mb=site.builder.memory_limit_mb)
        install = steps.command(
            "install", "make install", [*make, "-j1", "install"], site.project, environment, **options
        )
        return [install] * ships_its_install(recipe)


def _call(site: Site) -> tuple[list[str], dict[str, str]]:
    argv = ["make", *(flag for flag in site.flags if not _ASSIGNMENT.match(flag))]
    return argv, with_assignments(site.environment, [flag for flag in site.flags if _ASSIGNMENT.match(flag)])


def with_assignments(environment: dict[str, str], assignments: list[str]) -> dict[str, str]:
    """make takes these as it would on its command line, where anybody on the host could read a password."""
    words = [re.sub(r"([\\\s])", r"\\\1", word).replace("$", "$$") for word in assignments]
    flags = " ".join([environment.get("MAKEFLAGS", ""), "--", *words])
    return {**environment, "MAKEFLAGS": flags} if words else environment
