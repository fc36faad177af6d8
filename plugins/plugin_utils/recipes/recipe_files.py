"""Finds and reads recipes and their fix-ups on the controller."""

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
from . import smoke_tests
from .bounded_yaml import read_yaml
from .fixup_schema import Fixup, read_fixup_file
from .mistakes import Mistakes, all_at_once
from .recipe_schema import KEYS, Recipe, empty_recipe, on_top, read_keys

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
    return reference.replace("-", "").isalpha() and reference not in shipped_names() and reference in families()


def load_recipe(reference: str, folders: Sequence[Path]) -> Recipe:
    """A shipped name, or a path that is absolute or relative to one of the folders."""
    try:
        path = _find(reference, folders, SHIPPED, "recipe")
    except FleetError as error:
        raise FleetError(error.cause, _advice(reference, [*shipped_names(), *families()], folders)) from None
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
    with all_at_once() as mistakes:
        given = mistakes.known_part(read_yaml(path), str(path), KEYS)
        own = _with_its_files(read_keys(given, f"{path}: ", mistakes), path, mistakes)
        base = empty_recipe()
        if "extends" in own:
            base = _load(_find(own["extends"], [path.parent], SHIPPED, "recipe", f"{path}: extends: "), chain + 1)
        recipe = {**on_top(base, own), "name": name_of(path.stem)}
        recipe["shipped"] = path.stem if path.parent == SHIPPED else base["shipped"]
        # A folder that is a source may hold them, and they may hold secrets.
        recipe["recipe_files"] = [*base["recipe_files"], str(path)]
        if "engine" in own or "engine" not in given:
            _note_strays(own, recipe["engine"], path, mistakes)
        # Alone, these are no mistakes yet: the inventory may give them.
        for key in ("source", "targets") if mistakes.found and not chain else ():
            if not (given.get(key) or recipe[key]) and (key == "source" or not {"engine", "extends"} & set(given)):
                mistakes.note(f"{path} has no {key}.", "" if key == "source" else "Give them, or name an `engine`.")
        return recipe


def _note_strays(own: Recipe, engine: str, path: Path, mistakes: Mistakes) -> None:
    """Keys that would have no effect."""
    parts = [own, *own.get("variants", [])]
    for key in dict.fromkeys(
        key for part in parts for key in part if key != "when" and engine not in KEYS[key].engines
    ):
        remedy = f"Delete it, or set `engine` to {' or '.join(KEYS[key].engines)}."
        mistakes.note(f"{path}: {key} means nothing to the engine {engine}.", remedy)
    fixups = [fixup for part in parts for key in ("fixups", "extra_fixups") for fixup in part.get(key, [])]
    if engine != "bazel" and any("repository" in fixup for fixup in fixups):
        mistakes.note(f"{path}: only under Bazel can a fix-up have a `repository`.")


def _with_its_files(own: Recipe, path: Path, mistakes: Mistakes) -> Recipe:
    """Files that a recipe names are beside it."""
    own, here = mistakes.attempt(with_fixup_files, own, [path.parent]) or own, [path.parent]
    if "smoke_test" in own:
        own["smoke_test"] = mistakes.attempt(smoke_tests.located, own["smoke_test"], here, f"{path}: smoke_test: ")
    if "needs" in own:
        own["needs"] = [mistakes.attempt(_needed, reference, path) for reference in own["needs"]]
    if "python_downloads" in own:
        own["python_downloads"] = [beside(source, path.parent) for source in own["python_downloads"]]
    for part in (part for part in (own, own.get("speech", {})) if part.get("source")):
        part["source"] = beside(part["source"], path.parent)
    return own


def _needed(reference: str, path: Path) -> str:
    """A family cannot be looked up while the shipped recipes are being read, and none of them needs one."""
    if reference in shipped_names() or (path.parent != SHIPPED and is_family(reference)):
        return reference
    return str(_find(reference, [path.parent], SHIPPED, "recipe", f"{path}: needs: ").resolve())


def with_fixup_files(recipe: Recipe, folders: Sequence[Path]) -> Recipe:
    """The recipe, or a part of one, with each reference to a fix-up file replaced by that file's edits."""
    lists = {key: recipe[key] for key in ("fixups", "extra_fixups") if key in recipe}
    with all_at_once() as mistakes:
        changes: dict[str, Any] = {
            key: [edit for item in items for edit in mistakes.attempt(_edits, item, folders) or ()]
            for key, items in lists.items()
        }
    if recipe.get("speech"):
        changes["speech"] = with_fixup_files(recipe["speech"], folders)
    if "variants" in recipe:
        changes["variants"] = [with_fixup_files(variant, folders) for variant in recipe["variants"]]
    return {**recipe, **changes}


def beside(source: dict[str, Any], folder: Path) -> dict[str, Any]:
    """With its relative paths taken from that folder."""
    keys = [key for key in ("path", "folder", "git") if key in source and (key != "git" or ":" not in source[key])]
    return {**source, **{key: str(folder / Path(source[key]).expanduser()) for key in keys}}


def _edits(item: Fixup, folders: Sequence[Path]) -> list[Fixup]:
    if "use" not in item:
        return [item]
    path = _find(item["use"], folders, SHIPPED / "fixups", "fix-up", f"{item['where']}: ")
    edits = read_fixup_file(read_yaml(path), str(path), path.stem)
    return [{**edit, "when": {**edit["when"], **item["when"]}} for edit in edits]


def _find(reference: str, folders: Sequence[Path], shipped: Path, kind: str, where: str = "") -> Path:
    names = [path.stem for path in shipped.glob("*.yml")]
    if reference in names:
        return shipped / f"{reference}.yml"
    for folder in folders:
        if (path := folder / Path(reference).expanduser()).is_file():
            return path.absolute()
    cause = f"{where}'{reference}' is neither a shipped {kind} nor a file."
    raise FleetError(cause, _advice(reference, names, folders))


def _advice(reference: str, names: list[str], folders: Sequence[Path]) -> str:
    if reference.endswith((".yml", ".yaml")) and Path(reference).stem not in names:
        return f"A relative path starts at {folders[0].absolute()}." if folders else "Check the path."
    return values.did_you_mean(reference, names)
