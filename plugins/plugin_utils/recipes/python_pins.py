"""The versions of Python packages that a shipped recipe was tried with."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from .recipe_schema import Recipe

FOLDER = Path(__file__).resolve().parents[3] / "recipes" / "pins"
UNUSED = "-"


def table_name(recipe: Recipe) -> str:
    """A recipe that extends a shipped one inherits both parts, and so the pins."""
    return f"{recipe['family']}-{recipe['release']}.txt"


def pins_for(recipe: Recipe, python_version: str) -> list[str]:
    """Each like six==1.17.0. Files that a recipe brings for pip are pins of their own."""
    return [] if recipe["python_downloads"] else _tables().get(table_name(recipe), {}).get(python_version, [])


@cache
def _tables() -> dict[str, dict[str, list[str]]]:
    return {path.name: _read_table(path.read_text(encoding="utf-8")) for path in FOLDER.glob("*.txt")}


def _read_table(text: str) -> dict[str, list[str]]:
    """A row for each package, and a column for each Python."""
    head, *rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    return {
        python: [f"{row[0]}=={row[column]}" for row in rows if row[column] != UNUSED]
        for column, python in enumerate(head[1:], 1)
    }
