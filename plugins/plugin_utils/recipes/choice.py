"""Which recipes a host can build, and which one of a family it gets."""

from __future__ import annotations

from dataclasses import dataclass

from ...module_utils.errors import FleetError
from ..engines.registry import engine_of
from ..tools.toolchain import Facts
from .inputs import prefix_of, recipe_for_host
from .recipe_files import families, is_family, load_recipe
from .recipe_schema import Recipe, Variables
from .variants import compiler_for, fit_recipe, python_for, unmet_requirements


@dataclass(frozen=True)
class Choice:
    reference: str
    recipe: Recipe
    reasons: tuple[str, ...] = ()


class Chooser:
    def __init__(self, board: Facts, survey: Facts, variable: Variables) -> None:
        self._board, self._survey, self._variable = board, survey, variable

    def choose(self, reference: str, recipe: Recipe | None = None) -> Choice:
        """For a family, its newest recipe that works here; on a board with a GPU, only one that uses it.

        `recipe` is the file's content, where that has been read already.
        """
        if not is_family(reference):
            return Choice(reference, recipe or recipe_for_host(reference, self._variable))
        name, passed_over = self._newest(reference)
        if name is None:
            cause = "\n".join([f"No {reference} recipe suits this board.", *passed_over])
            raise FleetError(cause, self.alternatives(self._fitted(families()[reference][0]), reference))
        recipe = recipe_for_host(name, self._variable)
        gpu = " with its GPU" if self._fitted(name)["cuda"] else ""
        return Choice(name, recipe, (f"The newest {reference} that this board can run{gpu}", *passed_over))

    def obstacles(self, fitted: Recipe) -> list[FleetError]:
        if unmet := unmet_requirements(fitted, self._board, self._survey):
            return [unmet]
        obstacles = []
        checks = (
            lambda: python_for(fitted, self._survey),
            lambda: compiler_for(fitted, self._board),
            lambda: engine_of(fitted).check(fitted, self._board, self._variable),
        )
        for check in checks:
            try:
                check()
            except FleetError as error:
                obstacles.append(error)
        return obstacles

    def alternatives(self, refused: Recipe, reference: str = "") -> str:
        """`reference` is the name by which the recipe or its family was asked for."""
        if refused["family"] not in families():
            return ""
        is_bazel = refused["engine"] == "bazel"
        related = [
            names
            for family, names in families().items()
            if family == refused["family"] or (is_bazel and load_recipe(names[0], [])["engine"] == "bazel")
        ]
        recipes = [self._fitted(name) for names in related for name in names]
        has_gpu = bool(self._board["compute_capability"])
        names = [
            recipe["name"] + " (CPU only)" * (has_gpu and not recipe["cuda"])
            for recipe in recipes
            if not self.obstacles(recipe)
        ]
        remedy = f"This board can build {', '.join(names)}." if names else "No shipped recipe suits this board."
        return (self._cpu_build(reference) if reference else "") + remedy

    def _newest(self, family: str) -> tuple[str | None, list[str]]:
        """Its name, and why each newer one was passed over."""
        passed_over: list[str] = []
        for name in families()[family]:
            recipe = self._fitted(name)
            causes = [error.cause for error in self.obstacles(recipe)]
            if self._leaves_gpu_idle(recipe):
                causes.append("It would not use the GPU.")
            if not causes:
                return name, passed_over
            passed_over.append(f"Not {name}: {' '.join(causes)}")
        return None, passed_over

    def _cpu_build(self, reference: str) -> str:
        """The inventory's line that gets one, where that is enough."""
        wanted = self._fitted(families()[reference][0] if is_family(reference) else reference)
        switch = f"{prefix_of(wanted)}_cuda"
        on_cpu = Chooser(self._board, self._survey, lambda name: False if name == switch else self._variable(name))
        name = on_cpu._newest(reference)[0] if is_family(reference) else reference
        if name is None or on_cpu.obstacles(recipe := on_cpu._fitted(name)):
            return ""
        return f"To build {recipe['name']} for the CPU, add `{switch}=false` to the host's variables. "

    def _fitted(self, name: str) -> Recipe:
        return fit_recipe(recipe_for_host(name, self._variable), self._board, self._survey)

    def _leaves_gpu_idle(self, fitted: Recipe) -> bool:
        """Unless the inventory turns CUDA off, or no recipe of the family could use it."""
        if fitted["cuda"] or not self._board["compute_capability"]:
            return False
        return any(self._fitted(name)["cuda"] for name in families()[fitted["family"]])
