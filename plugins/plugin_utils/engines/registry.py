"""The engines that a recipe can name."""

from __future__ import annotations

from ...module_utils.errors import FleetError
from ..recipes.recipe_schema import Recipe
from ..values import did_you_mean
from .bazel import Bazel
from .engine import Engine
from .make import Make

_ENGINES: dict[str, Engine] = {"bazel": Bazel(), "make": Make()}


def engine_of(recipe: Recipe) -> Engine:
    if recipe["engine"] not in _ENGINES:
        raise FleetError(f"engine: '{recipe['engine']}' is not an engine.", did_you_mean(recipe["engine"], _ENGINES))
    return _ENGINES[recipe["engine"]]
