"""A host's recipes, with its variables on top."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ...module_utils.cuda.choice import wanted_version
from .. import values
from ..engines.registry import engine_of
from ..pins import pins
from ..planning import cuda
from ..projects import deepspeech
from . import smoke_tests
from .recipe_files import beside, load_recipe, with_fixup_files
from .recipe_schema import Recipe, Variables, empty_recipe, makes_wheel, overlay, settings_of

_STANDALONE_KEYS = ("disk", "memory", "python", "python_packages", "cuda", "compiler")
_NAMING_ROLES = ("tensorflow", "deepspeech", "preflight")


def recipe_for_host(reference: str, variable: Variables) -> Recipe:
    """Without a reference, the variables alone make the recipe."""
    folders = [Path(folder) for folder in (variable("inventory_dir"), variable("playbook_dir"), ".") if folder]
    recipe = load_recipe(reference, folders) if reference else {**empty_recipe(), "name": "tensorflow"}
    if recipe["speech"]:
        recipe = deepspeech.with_variables(recipe, variable, folders)
    for prefix in () if recipe["speech"] else _prefixes(recipe):
        given = {key: variable(f"{prefix}_{key}") for key in settings_of(recipe["engine"])}
        recipe = overlay(recipe, given, f"{prefix}_")
    recipe = with_fixup_files(with_toolkit_variables(recipe, variable), folders)
    recipe.update({key: value for key, value in engine_of(recipe).defaults.items() if recipe[key] in (None, [])})
    if recipe["engine"] == "bazel":
        recipe = overlay(recipe, {"bazel_version": variable("bazel_version")}, "")
    if recipe["source"] and "sha256" not in recipe["source"]:
        recipe["source"] = beside(recipe["source"], folders[0].absolute())
    is_tensorflow = not reference or recipe["speech"] or any("tensorflow" in target for target in recipe["targets"])
    smoke_test = recipe["smoke_test"] or ("tensorflow_wheel" if is_tensorflow and makes_wheel(recipe) else "")
    return {**recipe, "smoke_test": smoke_test and smoke_tests.located(smoke_test, folders)}


def prefix_of(recipe: Recipe) -> str:
    """Of the variables that a remedy names. Without one, it names the recipe's keys."""
    if recipe["speech"]:
        return "deepspeech"
    if recipe["engine"] == "bazel" and (recipe["shipped"] or recipe["name"] == "tensorflow"):
        return "tensorflow"
    return str(recipe["family"]).replace("-", "_")


def _prefixes(recipe: Recipe) -> list[str]:
    """The tensorflow role's variables hold for every Bazel recipe."""
    prefixes = ["tensorflow"] * (recipe["engine"] == "bazel") + [recipe["family"].replace("-", "_")]
    return list(dict.fromkeys(filter(None, prefixes)))


def with_toolkit_variables(recipe: Recipe, variable: Variables) -> Recipe:
    """The cuda role's variables."""
    toolkit = {
        "cuda_version": wanted_version(variable("cuda_version")),
        "cuda_toolkit_source": variable("cuda_toolkit_source") or None,
    }
    return {**overlay(recipe, toolkit, ""), "cuda_options": {key: variable(f"cuda_{key}") for key in cuda.OPTIONS}}


def recipe_references(value: object) -> list[str]:
    """A list, or names with commas between them. A path may contain spaces."""
    items = value if isinstance(value, list | tuple) else values.text(value or "", "build_recipe").split(",")
    return list(dict.fromkeys(filter(None, (values.text(item, "build_recipe") for item in items))))


def standalone_needs(variable: Variables) -> Recipe:
    """The preflight role's own variables, as a recipe for a build that somebody else runs."""
    given = {key: variable(f"preflight_{key}") for key in _STANDALONE_KEYS}
    needs = {**empty_recipe(), "name": "the build", "configure": False, "virtualenv": False}
    needs = with_toolkit_variables(overlay(needs, given, "preflight_"), variable)
    builds_wheel = bool(given["python"] or given["python_packages"])
    return {**needs, "artifacts": [{"files": "*.whl"}] * builds_wheel}


def programs_in(recipes: Iterable[Recipe], variable: Variables) -> dict[str, list[str]]:
    """The `python` and the `compiler` that are named anywhere, which the host must be asked about."""
    parts = [part for recipe in recipes for part in (recipe, *recipe["variants"])]
    found, prefixes = {}, (*_NAMING_ROLES, *pins("variables")["of_families"])
    for key in ("python", "compiler"):
        named = [*(part.get(key) for part in parts), *(variable(f"{role}_{key}") for role in prefixes)]
        found[key] = sorted({str(path).strip() for path in named if path})
    return found
