"""Writes recipes/recipe.schema.json from the definition that reads the recipes."""

from __future__ import annotations

import json
from typing import Any

from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.readers import CONDITIONS
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_files import SHIPPED
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.recipes.recipe_schema import KEYS, NOT_IN_VARIANTS

PATH = SHIPPED / "recipe.schema.json"


def text() -> str:
    closed: dict[str, Any] = {"type": "object", "additionalProperties": False}
    shared = {name: {"$ref": f"#/properties/{name}"} for name in KEYS if name not in NOT_IN_VARIANTS}
    schema = {
        "$schema": "https://json-schema.org/draft/2019-09/schema",
        "title": "A recipe of edgebuild.fleet",
        **closed,
        "properties": {name: {"description": key.about, **key.kind.shape} for name, key in KEYS.items()},
        "$defs": {"variant": {**closed, "required": ["when"], "properties": {"when": CONDITIONS.shape, **shared}}},
    }
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    PATH.write_text(text())
