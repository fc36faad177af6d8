"""The variables that hold for a whole fleet, and what paths in variables mean."""

from __future__ import annotations

import math
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils.errors import FleetError
from .. import values
from ..downloads.origins import proxy_environment
from ..recipes.recipe_schema import Variables
from ..store.store import DEFAULT_FOLDER


@dataclass(frozen=True)
class Settings:
    store: Path
    lock: Path | None
    lock_update: bool
    together: bool
    wait: bool
    batch: str
    rollback_to: str
    rollback_names: tuple[str, ...]

    def batch_size(self, hosts: int) -> int:
        number = int(self.batch.rstrip("% "))
        return math.ceil(hosts * number / 100) if "%" in self.batch else number


def path_in(variable: Variables, name: str) -> Path | None:
    """A relative one starts at the inventory."""
    given = values.text(variable(name) or "", name)
    return (Path(variable("inventory_dir") or ".") / Path(given).expanduser()).absolute() if given else None


def host_path(given: str, survey: Mapping[str, Any]) -> str:
    """As a module would take it, were it run by the user who builds."""
    return posixpath.normpath(posixpath.join(survey["user"]["home"], re.sub(r"^~(/|$)", "", given)))


def proxy_of(variable: Variables) -> dict[str, str]:
    return proxy_environment(*(str(variable(name) or "").strip() for name in ("build_proxy", "build_no_proxy")))


def store_folder(variable: Variables) -> Path:
    return path_in(variable, "build_store") or Path(DEFAULT_FOLDER).expanduser()


def read_settings(variable: Variables) -> Settings:
    batch = values.text(variable("build_batch") or "50%", "build_batch")
    if not re.fullmatch(r"[1-9]\d{0,5} ?%?", batch):
        raise FleetError(f"build_batch: '{batch}' is not a number of hosts.", "Write it like 5 or 25%.")
    return Settings(
        store=store_folder(variable),
        lock=path_in(variable, "build_lock"),
        lock_update=values.flag(variable("build_lock_update") or False, "build_lock_update"),
        together=values.flag(variable("build_together") or False, "build_together"),
        wait=variable("build_wait") is None or values.flag(variable("build_wait"), "build_wait"),
        batch=batch,
        rollback_to=values.text(variable("rollback_to") or "", "rollback_to"),
        rollback_names=tuple(
            name
            for word in values.words(variable("rollback_names") or [], "rollback_names")
            for name in word.split(",")
            if name
        ),
    )
