"""`pip wheel`, in the build's virtual environment. `flags` are its options."""

from __future__ import annotations

from pathlib import Path

from ..downloads.origins import urls_as_variables
from ..planning import steps
from ..planning.model import Step
from ..planning.python_steps import PythonSteps
from ..planning.steps import Site
from ..recipes.recipe_schema import Recipe
from ..records import Data
from .native import INSTALLED, Native, configure_step, rpath_flag

# setuptools takes what it finds there for finished, though a power cut may have left half of it.
_STAGING = ["build/lib.*", "build/bdist.*", INSTALLED]
# The `lib` beside the virtual environment. Only the path for a module's own depth exists, so nothing else is searched.
_NEEDED_LIBRARIES = ":".join(f"$ORIGIN/{'../' * depth}site-packages/../../../../lib" for depth in range(1, 9))


class Pip(Native):
    defaults = {
        "configure": {},
        "configure_creates": "",
        "artifacts": [{"files": f"{INSTALLED}/*.whl", "into": ""}],
        "generated": ["*.egg-info/*", "*version*.py"],
    }
    builds_in_the_tree = True

    def forgets(self, recipe: Recipe) -> bool:
        """pip compiles and packages in one go, so a fix-up to the packaging would cost all the compiles."""
        return True

    def commands(self, recipe: Recipe, site: Site) -> dict[str, str]:
        return {**super().commands(recipe, site), "rpath": f"-rpath {_NEEDED_LIBRARIES}\n"}

    def environment(self, recipe: Recipe, site: Site) -> dict[str, str]:
        """Python's own names for the compilers would go past ccache."""
        for_pip = PythonSteps(recipe, site, None, "").environment
        for_needs = {"LDFLAGS": rpath_flag(site)} if recipe["needs"] else {}
        return {"CC": "gcc", "CXX": "g++", **for_pip, **for_needs, **super().environment(recipe, site)}

    def configure_steps(self, recipe: Recipe, site: Site, environment: dict[str, str] | None, tree: str) -> list[Step]:
        argv = site.filled(recipe["configure_command"])
        return [configure_step(recipe, site, argv, environment)] if argv and environment else []

    def fetch_steps(self, recipe: Recipe, site: Site, always: bool) -> list[Step]:
        script = Path(__file__).with_name("mirror_requirements.py").read_text(encoding="utf-8")
        argv = [site.interpreter, "-c", script, f"{site.work}/mirror"]
        is_wanted = always and _is_isolated(site)
        return [steps.command("requirements", "pip wheel", argv, site.project, site.environment)] * is_wanted

    def graph(self, recipe: Recipe, site: Site) -> Data | None:
        """PyTorch's setup.py builds all of its CMake project. Of another, that is not known."""
        is_known = recipe["shipped"] and recipe["configure_command"]
        return (
            {"tool": "ninja", "folder": f"{site.project}/build", "chdir": site.project, "targets": []}
            if is_known
            else None
        )

    def compile_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        flags, variables = urls_as_variables(tuple(site.flags))
        # Otherwise an older pip runs a plain setup.py in our environment, which lacks setuptools or wheel.
        flags += ["--use-pep517"] * _is_isolated(site)
        argv = [
            site.interpreter,
            "-m",
            "pip",
            "wheel",
            "--verbose",
            "--no-deps",
            f"--wheel-dir={INSTALLED}",
            *flags,
            ".",
        ]
        options = {
            "creates": [f"{INSTALLED}/*.whl"],
            "after": ["source", "virtualenv", "configure"],
            "clears": _STAGING,
        }
        environment, limit_mb = {**site.environment, **variables}, site.builder.memory_limit_mb
        return [steps.command("compile", "pip", argv, site.project, environment, memory_limit_mb=limit_mb, **options)]


def _is_isolated(site: Site) -> bool:
    """Whether pip installs the project's build requirements by itself."""
    return "--no-build-isolation" not in site.flags
