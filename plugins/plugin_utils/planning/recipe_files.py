"""Finds and reads recipes and their smoke tests on the controller."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import yaml

from ...module_utils.errors import FleetError
from .. import values
from .recipe_schema import KEYS, Recipe, empty_recipe, overlay

SHIPPED = Path(__file__).resolve().parents[3] / "recipes"
_LARGEST_FILE = 1 << 20
_LONGEST_CHAIN = 16


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yml"))


def load_recipe(reference: str, folders: Sequence[Path], chain: int = 0) -> Recipe:
    """A shipped name, or a path that is absolute or relative to one of the folders."""
    path = _find(reference, folders, SHIPPED, ".yml", "recipe")
    if chain > _LONGEST_CHAIN:
        raise FleetError(f"{path} extends itself, or more than {_LONGEST_CHAIN} other recipes.")
    try:
        given = values.mapping(yaml.safe_load(_read(path)), str(path), KEYS)
    except (yaml.YAMLError, RecursionError) as error:
        raise FleetError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None

    own = overlay(empty_recipe(), given, f"{path}: ")
    base = load_recipe(own["extends"], [path.parent], chain + 1) if own["extends"] else empty_recipe()
    recipe = {**overlay(base, given, f"{path}: "), "name": re.sub(r"[^A-Za-z0-9._-]", "_", path.stem)}
    # Files that a recipe names are beside it.
    if own["smoke_test"]:
        recipe["smoke_test"] = str(find_smoke_test(own["smoke_test"], [path.parent]))
    if own["source"] and "path" in own["source"]:
        recipe["source"] = {**own["source"], "path": str(path.parent / Path(own["source"]["path"]).expanduser())}
    return recipe


def find_smoke_test(reference: str, folders: Sequence[Path]) -> Path:
    return _find(reference, folders, SHIPPED / "smoke_tests", ".py", "smoke test")


def _find(reference: str, folders: Sequence[Path], shipped: Path, suffix: str, kind: str) -> Path:
    names = [path.stem for path in shipped.glob("*" + suffix)]
    if reference in names:
        return shipped / (reference + suffix)
    for folder in folders:
        if (path := folder / Path(reference).expanduser()).is_file():
            return path.absolute()
    raise FleetError(f"'{reference}' is neither a shipped {kind} nor a file.", values.did_you_mean(reference, names))


def _read(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST_FILE:
        raise FleetError(f"{path} is larger than a recipe may be (1 MB).")
    return path.read_bytes()
