"""The releases and checksums that ship in data/."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

from ansible.module_utils.common.yaml import yaml_load


@cache
def pins(tool: str) -> dict[str, Any]:
    return yaml_load((Path(__file__).parent / "data" / f"{tool}.yml").read_text(encoding="utf-8"))


def shipped_checksums() -> set[str]:
    """Every sha256 in data/ and in the shipped recipes."""
    here = Path(__file__).resolve().parent
    paths = [*here.glob("data/*.yml"), *(here.parents[1] / "recipes").rglob("*.yml")]
    return {found for path in paths for found in re.findall(r"\b[0-9a-f]{64}\b", path.read_text(encoding="utf-8"))}
