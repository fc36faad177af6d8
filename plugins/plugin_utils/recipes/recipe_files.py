"""Finds and reads recipes, their fix-ups and their smoke tests on the controller."""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ...module_utils.errors import FleetError
from ...module_utils.versions import version_tuple
from .. import values
from .bounded_yaml import read_yaml
from .fixup_schema import Fixup, read_fixup_file
from .recipe_schema import KEYS, Recipe, empty_recipe, overlay

SHIPPED = Path(__file__).resolve().parents[3] / "recipes"
_LONGEST_CHAIN = 16


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yml"))


@cache
def families() -> dict[str, list[str]]:
    """The shipped recipes of each family, newest first."""
    recipes = [load_recipe(name, []) for name in shipped_names()]
    recipes.sort(key=lambda recipe: version_tuple(recipe["release"]), reverse=True)
    names = sorted({recipe["family"] for recipe in recipes} - {""})
    return {name: [recipe["name"] for recipe in recipes if recipe["family"] == name] for name in names}


def is_family(reference: str) -> bool:
    """Reads no recipe where the name alone tells."""
    return reference.isalpha() and reference not in shipped_names() and reference in families()


def load_recipe(reference: str, folders: Sequence[Path]) -> Recipe:
    """A shipped name, or a path that is absolute or relative to one of the folders."""
    try:
        path = _find(reference, folders, SHIPPED, ".yml", "recipe")
    except FleetError as error:
        raise FleetError(error.cause, values.did_you_mean(reference, [*shipped_names(), *families()])) from None
    return _load_shipped(path) if path.parent == SHIPPED else _load(path, 0)


def name_of(stem: str) -> str:
    """For folders, in which upstream's scripts quote nothing. A hash keeps apart the names that had to change."""
    if re.fullmatch(r"[A-Za-z0-9_-][A-Za-z0-9._-]{0,199}", stem):
        return stem
    # macOS and Linux spell the same accent differently.
    stem = unicodedata.normalize("NFC", stem)
    readable = "_".join(re.findall(r"[A-Za-z0-9][A-Za-z0-9.-]*", stem))[:60] or "recipe"
    return f"{readable}-{hashlib.sha256(os.fsencode(stem)).hexdigest()[:8]}"


@cache
def _load_shipped(path: Path) -> Recipe:
    """A choice reads every one of them. Callers share the result, and must not change it."""
    return _load(path, 0)


def _load(path: Path, chain: int) -> Recipe:
    if chain > _LONGEST_CHAIN:
        raise FleetError(f"{path} extends itself, or more than {_LONGEST_CHAIN} other recipes.")
    given = values.mapping(read_yaml(path), str(path), KEYS)
    own = overlay(empty_recipe(), given, f"{path}: ")
    base = empty_recipe()
    if own["extends"]:
        parent = _find(own["extends"], [path.parent], SHIPPED, ".yml", "recipe", f"{path}: extends: ")
        base = _load(parent, chain + 1)
    recipe = {**overlay(base, given, f"{path}: "), "name": name_of(path.stem)}
    recipe["shipped"] = path.stem if path.parent == SHIPPED else base["shipped"]
    # Files that a recipe names are beside it.
    if own["smoke_test"]:
        recipe["smoke_test"] = str(find_smoke_test(own["smoke_test"], [path.parent], f"{path}: smoke_test: "))
    if own["source"]:
        recipe["source"] = _beside(own["source"], path)
    if own["python_downloads"]:
        recipe["python_downloads"] = [_beside(source, path) for source in own["python_downloads"]]
    if own["speech"] and own["speech"].get("source"):
        recipe["speech"] = {**recipe["speech"], "source": _beside(own["speech"]["source"], path)}
    return with_fixup_files(recipe, [path.parent])


def with_fixup_files(recipe: Recipe, folders: Sequence[Path]) -> Recipe:
    """The recipe, or a part of one, with each reference to a fix-up file replaced by that file's edits."""
    lists = {key: recipe[key] for key in ("fixups", "extra_fixups") if key in recipe}
    changes: dict[str, Any] = {
        key: [edit for item in items for edit in _edits(item, folders)] for key, items in lists.items()
    }
    if recipe.get("speech"):
        changes["speech"] = with_fixup_files(recipe["speech"], folders)
    if "variants" in recipe:
        changes["variants"] = [with_fixup_files(variant, folders) for variant in recipe["variants"]]
    return {**recipe, **changes}


def find_smoke_test(reference: str, folders: Sequence[Path], where: str = "") -> Path:
    return _find(reference, folders, SHIPPED / "smoke_tests", ".py", "smoke test", where)


def _beside(source: dict[str, Any], file: Path) -> dict[str, Any]:
    return {**source, "path": str(file.parent / Path(source["path"]).expanduser())} if "path" in source else source


def _edits(item: Fixup, folders: Sequence[Path]) -> list[Fixup]:
    if "use" not in item:
        return [item]
    path = _find(item["use"], folders, SHIPPED / "fixups", ".yml", "fix-up", f"{item['where']}: ")
    edits = read_fixup_file(read_yaml(path), str(path), path.stem)
    return [{**edit, "when": {**edit["when"], **item["when"]}} for edit in edits]


def _find(reference: str, folders: Sequence[Path], shipped: Path, suffix: str, kind: str, where: str = "") -> Path:
    names = [path.stem for path in shipped.glob("*" + suffix)]
    if reference in names:
        return shipped / (reference + suffix)
    for folder in folders:
        if (path := folder / Path(reference).expanduser()).is_file():
            return path.absolute()
    cause = f"{where}'{reference}' is neither a shipped {kind} nor a file."
    raise FleetError(cause, values.did_you_mean(reference, names))
