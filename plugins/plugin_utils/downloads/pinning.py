"""Pins a source that moves, once for all the hosts of a run: a folder to its content, and a ref to its commit."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ansible import constants, context

from ...module_utils.errors import FleetError
from ..inventory.settings import path_in, proxy_of, store_folder
from ..planning.key import digest, followed_by
from ..recipes.recipe_schema import Recipe, Variables
from ..records import Data
from ..store.lock import Lock, entries_for
from . import folders, git
from .clients import OriginError
from .download_cache import DEFAULT_FOLDER
from .sources import parse_source, redact


@dataclass(frozen=True)
class Pinner:
    # All the forks of a task share it, and it goes with the run.
    folder: Path
    variable: Variables
    lock: Lock

    def __call__(self, recipe: Recipe) -> Recipe:
        source = recipe["source"] or {}
        if "folder" in source:
            return {**recipe, "source": self._of_a_folder(recipe, Path(source["folder"]).resolve())}
        if "ref" in source:
            return {**recipe, "source": self._of_a_ref(recipe["name"], source)}
        return recipe

    def _of_a_folder(self, recipe: Recipe, folder: Path) -> Data:
        name, ours = recipe["name"], [*self._of_the_fleet(), *_of_ansible(), *map(Path, recipe["recipe_files"])]
        left_out = [path.resolve() for path in ours if not folder.is_relative_to(path.resolve())]
        place = self.folder / digest([str(path) for path in (folder, *left_out)])
        checksum = self._once(place, lambda: folders.snapshot(folder, left_out, place))
        return {"name": f"{name}-changes.tar.gz", "sha256": checksum, "folder": str(folder), "snapshot": str(place)}

    def _of_a_ref(self, name: str, source: Data) -> Data:
        locked = [one for one in entries_for(self.lock, name) if one["recipe"].get("follows") == followed_by(source)]
        locked.sort(key=lambda one: (self.variable("inventory_hostname") in one["hosts"], one.get("stored_at", "")))
        place = self.folder / digest(followed_by(source))
        commit = locked[-1]["recipe"]["source"] if locked else self._once(place, lambda: self._ask(source))
        rest = {key: value for key, value in source.items() if key != "ref"}
        return {**parse_source({**rest, "commit": commit}).as_options(), "ref": source["ref"]}

    def _ask(self, source: Data) -> str:
        os.environ.update(proxy_of(self.variable))
        try:
            return git.commit_at(source["git"], source["ref"])
        except OriginError as error:
            raise FleetError(f"source: cannot find {source['ref']} in {redact(source['git'])}: {error}.") from None

    def _of_the_fleet(self) -> list[Path]:
        """These may be inside a project's folder. They change with each run, or may hold passwords."""
        names = ("build_lock", "build_report_dir", "build_mirror", "build_download_cache")
        written = [*(path_in(self.variable, name) for name in names), store_folder(self.variable), self.folder]
        beside = [Path(self.variable("inventory_dir") or ".", name) for name in ("host_vars", "group_vars")]
        inventories = map(Path, self.variable("ansible_inventory_sources") or [])
        return [*filter(None, written), Path(DEFAULT_FOLDER).expanduser(), *inventories, *beside]

    @staticmethod
    def _once(place: Path, find: Callable[[], str]) -> str:
        place.mkdir(parents=True, exist_ok=True)
        with place.with_suffix(".answer").open("a+") as noted:
            fcntl.flock(noted, fcntl.LOCK_EX)
            noted.seek(0)
            if not (answer := noted.read()):
                noted.write(answer := find())
            return answer


def _of_ansible() -> list[Path]:
    """The files of passwords, keys and variables that this run was given."""
    given = context.CLIARGS
    names = [given.get(name) for name in ("become_password_file", "connection_password_file", "private_key_file")]
    names += [*(given.get("vault_password_files") or ()), constants.DEFAULT_VAULT_PASSWORD_FILE]
    vault_ids = [*(given.get("vault_ids") or ()), *constants.DEFAULT_VAULT_IDENTITY_LIST]
    names += [vault_id.split("@", 1)[-1] for vault_id in vault_ids]
    names += [word[1:] for word in given.get("extra_vars") or () if word.startswith("@")]
    return [Path(name).expanduser() for name in names if name]
