"""A host's recipes, with its variables on top."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...module_utils.cuda.choice import wanted_version
from ..planning import cuda, speech
from .recipe_files import find_smoke_test, load_recipe, with_fixup_files
from .recipe_schema import SETTINGS, Recipe, empty_recipe, makes_wheel, overlay

# A variable's value, or None where it is not set.
Variables = Callable[[str], Any]


def recipe_for_host(reference: str, variable: Variables) -> Recipe:
    """Without a reference, the variables alone make the recipe."""
    folders = [Path(folder) for folder in (variable("inventory_dir"), variable("playbook_dir"), ".") if folder]
    recipe = load_recipe(reference, folders) if reference else {**empty_recipe(), "name": "tensorflow"}
    if recipe["speech"]:
        recipe = speech.with_variables(recipe, variable, folders)
    else:
        recipe = overlay(recipe, {key: variable(f"tensorflow_{key}") for key in SETTINGS}, "tensorflow_")
    recipe = with_fixup_files(with_toolkit_variables(recipe, variable), folders)
    smoke_test = recipe["smoke_test"] or ("tensorflow_wheel" if makes_wheel(recipe) else "")
    return {**recipe, "smoke_test": str(find_smoke_test(smoke_test, folders)) if smoke_test else ""}


def with_toolkit_variables(recipe: Recipe, variable: Variables) -> Recipe:
    """The cuda role's variables."""
    toolkit = {
        "cuda_version": wanted_version(variable("cuda_version")),
        "cuda_toolkit_source": variable("cuda_toolkit_source") or None,
    }
    return {**overlay(recipe, toolkit, ""), "cuda_options": {key: variable(f"cuda_{key}") for key in cuda.OPTIONS}}
