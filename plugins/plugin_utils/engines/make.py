"""make: the recipe's `flags` and `targets` go on its command line."""

from __future__ import annotations

from ..planning import steps
from ..planning.model import Step
from ..planning.steps import Site, Tools
from ..recipes.recipe_schema import Recipe, Variables
from ..tools.toolchain import Facts, cxx_beside
from .engine import Engine


class Make(Engine):
    defaults = {"configure": False, "configure_creates": "Makefile"}
    builds_in_the_tree = True

    def tools(self, recipe: Recipe, board: Facts, survey: Facts, variable: Variables) -> Tools:
        environment = {"CXX": cxx_beside(recipe["compiler"])} if recipe["compiler"] else {}
        packages = ("make",) if board["package_manager"] == "apt" else ()
        return Tools(program="make", environment=environment, packages=packages, line="make")

    def compile_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        argv, after = ["make", *site.flags, *recipe["targets"]], ["source", "configure"]
        options = {"chdir": site.source, "environment": site.environment, "after": after}
        limit_mb = site.builder.memory_limit_mb
        return [steps.step("make", "compile", "make", argv=argv, memory_limit_mb=limit_mb, **options)]
