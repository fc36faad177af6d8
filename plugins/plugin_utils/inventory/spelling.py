"""Variables that are nearly one of the collection's."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ansible.module_utils.common.yaml import yaml_load

from ..pins import pins
from ..recipes.recipe_schema import SETTINGS

_ROLES = Path(__file__).resolve().parents[3] / "roles"
_LEAST_LIKENESS = 0.88


@cache
def known_variables() -> set[str]:
    specs = [yaml_load(path.read_bytes()) for path in _ROLES.glob("*/meta/argument_specs.yml")]
    of_roles = {name for spec in specs for name in spec["argument_specs"]["main"]["options"]}
    listed = pins("variables")
    of_families = {f"{family}_{key}" for family in listed["of_families"] for key in SETTINGS}
    return of_roles.union(listed["of_playbooks"], listed["set_by_roles"], of_families)


def misspellings(names: Iterable[str], known: set[str] | None = None) -> dict[str, str]:
    """Each with the name that was probably meant."""
    known = known or known_variables()
    strangers = [name for name in names if name not in known and not name.startswith(("ansible_", "_"))]
    close = {name: difflib.get_close_matches(name.lower(), known, 1, _LEAST_LIKENESS) for name in strangers}
    return {name: matches[0] for name, matches in close.items() if matches}
