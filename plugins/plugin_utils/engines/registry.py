"""The engines that a recipe can name."""

from __future__ import annotations

from ..recipes.recipe_schema import Recipe
from .bazel import Bazel
from .cmake import CMake
from .engine import Engine
from .make import Make
from .pip import Pip

_ENGINES: dict[str, Engine] = {"bazel": Bazel(), "cmake": CMake(), "make": Make(), "pip": Pip()}


def engine_of(recipe: Recipe) -> Engine:
    return _ENGINES[recipe["engine"]]
