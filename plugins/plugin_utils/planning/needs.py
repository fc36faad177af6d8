"""A recipe that is built against the results of others. Pure."""

from __future__ import annotations

from collections.abc import Sequence

from ..recipes.recipe_schema import Recipe
from . import steps
from .key import digest
from .model import File, Step
from .steps import Site

# A result can be used only with the Python and the GPU that it was made for.
_INHERITED = ("python", "compute_capability", "cuda_version", "cudnn_version", "cudnn_path")


def like_its_needs(recipe: Recipe, needed: Sequence[Recipe]) -> Recipe:
    """With their settings where it has none. A companion uses CUDA only if they do."""
    for other in needed:
        recipe = {**recipe, **{key: other[key] for key in (*_INHERITED, "compiler") if not recipe[key]}}
    follows = recipe["cuda"] == "auto" and any(recipe["shipped"] in other["companions"] for other in needed)
    return {**recipe, "cuda": any(other["cuda"] for other in needed)} if follows else recipe


def files_for(recipe: Recipe, site: Site) -> list[File]:
    stored = tuple(f"{site.builder.store}/{entry}" for entry in recipe["needed"].values())
    return [File(_name(site), stored=stored, wheels=_wheels_folder(recipe))] * bool(stored)


def steps_for(recipe: Recipe, site: Site) -> list[Step]:
    unpack = steps.tree("needs", _name(site), f"{site.work}/needs", digest(recipe["needed"]), [])
    return [unpack] * bool(recipe["needed"])


def wheels_for(recipe: Recipe, site: Site) -> list[str]:
    """By their paths, since an index may have other wheels of the same versions."""
    return [f"{site.work}/needs/{_wheels_folder(recipe)}/*.whl"] * bool(recipe["needed"])


def libraries_for(recipe: Recipe, site: Site) -> list[dict[str, str]]:
    """They ship with the result, which then works whatever becomes of their own install."""
    patterns = ("**/*.so", "**/*.so.*", "python") if recipe["needed"] else ()
    return [{"files": f"{site.work}/needs/lib/{pattern}", "into": "lib"} for pattern in patterns]


def _name(site: Site) -> str:
    return f"{site.name}-needs.tar"


def _wheels_folder(recipe: Recipe) -> str:
    """A new name makes a new virtual environment."""
    return f"wheels-{digest(recipe['needed'])[:12]}"
