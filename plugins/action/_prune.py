"""Removes a host's old versions, as clean_keep asks, and says which it still needs. The task becomes root."""

from __future__ import annotations

import posixpath
import time

from ..module_utils.errors import FleetError
from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.connections import acting_as, acting_as_root
from ..plugin_utils.hosts.examining import root_refusal
from ..plugin_utils.hosts.installs import installer_of, read_installs
from ..plugin_utils.inventory.settings import path_in
from ..plugin_utils.records import Data, to_data
from ..plugin_utils.rollouts import pruning, wording
from ..plugin_utils.rollouts.model import Installed, Version
from ..plugin_utils.store import lock

_MODULE = "edgebuild.fleet._artifact_prune"


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        keep, survey = values.count(self.variable("clean_keep"), "clean_keep"), to_data(arguments["survey"])
        locked = lock.read_lock(path_in(self.variable, "build_lock"))
        (user, folder), boards = installer_of(survey), read_installs(self, survey, thorough=True)
        spare = [
            f"{folder}/{name}/{version}"
            for name, board in boards.items()
            for version in pruning.spare_on(board, keep, lock.needed_by(locked, name, board.pythons))
        ]
        in_use = self._in_use(spare, boards, survey["is_root"]) if spare else []
        left = dict.fromkeys(in_use, "a process uses it")
        if unused := [path for path in spare if path not in left]:
            with acting_as(self, user):
                left.update(self.call(_MODULE, paths=unused)["left"])
        self.say(wording.pruned(task_vars["inventory_hostname"], spare, left, self._task.check_mode))
        running = [Version(posixpath.basename(path)) for path in in_use]
        return {
            "changed": len(left) < len(spare),
            "needed": to_data({name: [*pruning.needed_by(board), *running] for name, board in boards.items()}),
            "pythons": sorted({python for board in boards.values() for python in board.pythons}),
        }

    def _in_use(self, paths: list[str], boards: dict[str, Installed], is_root: bool) -> list[str]:
        if not is_root and (refusal := root_refusal(self)) is not None:
            cause = f"Only root can tell which old versions are in use, and sudo failed: {refusal}"
            raise FleetError(cause, "Add --ask-become-pass, or give this user sudo.")
        with acting_as_root(self, is_root):
            seen = self.call(_MODULE, paths=paths, only_looks=True)
        started_with = {
            f"{folder}/{version}"
            for folder, ages in seen["ages_s"].items()
            for age in ages
            for version in pruning.current_around(boards[posixpath.basename(folder)], time.time() - age)
        }
        return [path for path in paths if path in (*seen["in_use"], *started_with)]
