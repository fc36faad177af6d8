"""Removes from the store the old versions that no host needs, as clean_keep asks. It runs once."""

from __future__ import annotations

from pathlib import Path

from ansible import context

from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.inventory.settings import path_in, store_folder
from ..plugin_utils.planning.wording import some_of
from ..plugin_utils.records import Data, from_data
from ..plugin_utils.rollouts import pruning, wording
from ..plugin_utils.rollouts.model import Stored, Version
from ..plugin_utils.store import lock, memory, store
from ..plugin_utils.store.shelf import Shelf


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        hostvars = task_vars["hostvars"]
        chosen = hostvars["localhost"]["ansible_facts"]["edgebuild_hosts"]
        hosts = task_vars["groups"]["all"] if "all" in chosen or context.CLIARGS.get("subset") else chosen
        answers = {host: hostvars[host].get("__clean_versions", {}) for host in hosts}
        if unheard := [host for host, answer in answers.items() if "needed" not in answer]:
            self.say(f"The store is left as it is, since it may hold what these hosts need: {some_of(unheard)}")
            return {"changed": False}
        spare, is_a_check = self._spare(list(answers.values())), self._task.check_mode
        reasons = {one.entry: store.remove(Path(one.entry), one.version.name, is_a_check) for one in spare}
        left = {entry: reason for entry, reason in reasons.items() if reason}
        self.say(wording.pruned("The store", list(reasons), left, is_a_check))
        return {"changed": len(left) < len(spare)}

    def _spare(self, answers: list[Data]) -> list[Stored]:
        keep, folder = values.count(self.variable("clean_keep"), "clean_keep"), store_folder(self.variable)
        locked = lock.read_lock(path_in(self.variable, "build_lock"))
        needs = [from_data(dict[str, list[Version]], answer["needed"]) for answer in answers]
        pythons = {python for answer in answers for python in answer["pythons"]}
        shelf, recalled, spare = Shelf(folder, locked), memory.read(folder), []
        for recipe in sorted({name for need in needs for name in need}):
            # The store may also serve hosts of other inventories.
            needed = lock.needed_by(locked, recipe, pythons) | pruning.needed_for(recalled.get(recipe, {}).values())
            needed.update(version for need in needs for version in need.get(recipe, []))
            aliases = [one.version for python in pythons for one in shelf.of_recipe(recipe, python)]
            needed.update([alias for alias in aliases if any(map(alias.stands_for, needed))])
            spare += pruning.spare_in(shelf.of_recipe(recipe, ""), keep, needed)
        return spare
