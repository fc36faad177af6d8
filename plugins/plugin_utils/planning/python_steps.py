"""A job's Python: the build's virtual environment, and the wheels that the result will need. Pure."""

from __future__ import annotations

from dataclasses import dataclass

from ..recipes.python_pins import pins_for
from ..recipes.recipe_schema import Recipe, makes_wheel
from ..records import Data
from ..tools.toolchain import Facts
from . import needs, steps
from .model import File, Step
from .steps import Site

_BEFORE_PIP = ["mirror", "needs", "pip-files"]


@dataclass(frozen=True)
class PythonSteps:
    recipe: Recipe
    site: Site
    python: Facts | None
    # Where the patterns of the artifacts start.
    root: str

    @property
    def environment(self) -> dict[str, str]:
        """As variables, these also reach the pip that installs a package's own build requirements."""
        work, environment = self.site.work, dict[str, str]()
        if self.site.builder.mirror:
            environment.update(PIP_FIND_LINKS=f"{work}/mirror", PIP_NO_INDEX="1")
        if self.python and (pins := pins_for(self.recipe, self.python["version"])):
            environment["EDGEBUILD_PINS"] = " ".join(pins)
        if self.recipe["python_constraints"]:
            environment["PIP_CONSTRAINT"] = f"{work}/pip/constraints.txt"
        if self.recipe["python_downloads"]:
            environment.update(PIP_FIND_LINKS=f"{work}/pip", PIP_NO_INDEX="1")
        return environment

    @property
    def files(self) -> list[File]:
        return [File(source["name"], source) for source in self.recipe["python_downloads"]]

    def for_the_build(self) -> list[Step]:
        recipe, folder, found = self.recipe, f"{self.site.work}/pip", []
        if recipe["python_constraints"] or recipe["python_downloads"]:
            texts = {f"{folder}/constraints.txt": "".join(f"{line}\n" for line in recipe["python_constraints"])}
            copies = {f"{folder}/{file.name}": file.name for file in self.files}
            found.append(steps.place("pip-files", "pip", texts=texts, copies=copies, stands_on=[]))
        if self.site.virtualenv:
            # A wheel may not run with an older numpy than it was built with.
            numpy = [pin for pin in self.site.builder.pins if pin.startswith("numpy==")]
            packages = recipe["python_packages"] + numpy + needs.wheels_for(recipe, self.site)
            found.append({**self._pip("virtualenv", self.site.virtualenv, packages), "stands_on": _BEFORE_PIP})
        return found

    def gather(self, for_mirror: bool) -> list[Step]:
        """Before the compile, as far as the recipe declares them. A mirror has brought them already."""
        is_needed = makes_wheel(self.recipe) or (for_mirror and self.site.virtualenv)
        if not is_needed or self.site.builder.mirror:
            return []
        step = self._wheels("gather", "mirror", ["wheel", *self.recipe["python_requirements"]])
        return [{**step, "stands_on": [*_BEFORE_PIP, "virtualenv"], "is_aside": True}]

    def for_the_result(self) -> list[Step]:
        wheels = [artifact for artifact in self.recipe["artifacts"] if artifact["files"].endswith(".whl")]
        if not wheels:
            return []
        step = self._wheels(
            "wheels",
            "wheelhouse",
            needs.wheels_for(self.recipe, self.site),
            EDGEBUILD_GATHERED=f"{self.site.work}/mirror",
        )
        return [{**step, "kind": "wheels", "root": self.root, "wheels": wheels}]

    def _wheels(self, name: str, wheelhouse: str, wanted: list[str], **variables: str) -> Step:
        """Apart from the build's environment, whose pins may conflict with those of the result."""
        packages = ["pip", "setuptools", *wanted, *self.recipe["python_packages"], *self.site.builder.pins]
        return self._pip(name, f"{self.site.work}/packer", packages, wheelhouse, variables)

    def _pip(self, name: str, folder: str, packages: list[str], wheelhouse: str = "", more: Data | None = None) -> Step:
        options = steps.pip_command((self.python or {}).get("path", ""), folder, packages, wheelhouse=wheelhouse)
        options["environment"].update(self.environment, **(more or {}))
        options.update(inputs=self.recipe["python_constraints"], memory_limit_mb=self.site.builder.memory_limit_mb)
        return steps.command(name, **options)
