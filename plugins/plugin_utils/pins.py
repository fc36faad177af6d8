"""The releases and checksums that ship in data/."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def pins(tool: str) -> dict[str, Any]:
    return yaml.safe_load((Path(__file__).parent / "data" / f"{tool}.yml").read_text(encoding="utf-8"))
