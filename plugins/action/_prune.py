"""Removes a host's old versions, or without a `survey` the store's, as clean_keep asks. The task becomes root."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from ansible import context

from ..module_utils.errors import FleetError
from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.hosts.examining import root_refusal
from ..plugin_utils.hosts.installs import installer_of, read_installs
from ..plugin_utils.inventory.settings import path_in, store_folder
from ..plugin_utils.planning.wording import some_of
from ..plugin_utils.records import Data, from_data, to_data
from ..plugin_utils.rollouts import pruning
from ..plugin_utils.rollouts.model import Version
from ..plugin_utils.store import lock, memory, store
from ..plugin_utils.store.shelf import Shelf
from ..plugin_utils.store.versions import version_in

_IN_USE = "a process uses it"
_MODULE = "edgebuild.fleet._artifact_prune"


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        keep = values.count(self.variable("clean_keep"), "clean_keep")
        locked = lock.read_lock(path_in(self.variable, "build_lock"))
        if "survey" in arguments:
            return self._on_the_host(to_data(arguments["survey"]), keep, locked)
        return self._in_the_store(keep, locked)

    def _on_the_host(self, survey: Data, keep: int, locked: lock.Lock) -> Data:
        (user, folder), boards = installer_of(survey), read_installs(self, survey, thorough=True)
        spare = [
            f"{folder}/{name}/{version}"
            for name, board in boards.items()
            for version in pruning.spare_on(board, keep, _needed_by(locked, name, board.pythons))
        ]
        left: dict[str, str] = {}
        if spare:
            if not survey["is_root"] and (refusal := root_refusal(self)) is not None:
                cause = f"Only root can tell which old versions are in use, and sudo failed: {refusal}"
                raise FleetError(cause, "Add --ask-become-pass, or give this user sudo.")
            with acting_as(self, None) if survey["is_root"] else nullcontext():
                left = dict.fromkeys(self.call(_MODULE, paths=spare, only_looks=True)["in_use"], _IN_USE)
            with acting_as(self, user):
                left.update(self.call(_MODULE, paths=[path for path in spare if path not in left])["left"])
        in_use = [Version(Path(path).name) for path, reason in left.items() if reason == _IN_USE]
        needed = {name: [*pruning.needed_by(board), *in_use] for name, board in boards.items()}
        pythons = sorted({python for board in boards.values() for python in board.pythons})
        return {
            **self._told(self.variable("inventory_hostname"), spare, left),
            "needed": to_data(needed),
            "pythons": pythons,
        }

    def _in_the_store(self, keep: int, locked: lock.Lock) -> Data:
        hostvars, folder = self._task_vars["hostvars"], store_folder(self.variable)
        chosen = hostvars["localhost"]["ansible_facts"]["edgebuild_hosts"]
        hosts = self._task_vars["groups"]["all"] if "all" in chosen or context.CLIARGS.get("subset") else chosen
        answers = {host: hostvars[host].get("__clean_versions", {}) for host in hosts}
        if unheard := [host for host, answer in answers.items() if "needed" not in answer]:
            self.say(f"The store is left as it is, since it may hold what these hosts need: {some_of(unheard)}")
            return {"changed": False}
        needs = [from_data(dict[str, list[Version]], answer["needed"]) for answer in answers.values()]
        pythons = {python for answer in answers.values() for python in answer["pythons"]}
        shelf, recalled, spare, left = Shelf(folder, locked), memory.read(folder), [], {}
        for recipe in sorted({name for need in needs for name in need}):
            needed = {*_needed_by(locked, recipe, pythons), *pruning.needed_for(recalled.get(recipe, {}).values())}
            needed.update(version for need in needs for version in need.get(recipe, []))
            # A wheel of release 0.2.0 has a name for each interpreter.
            aliases = [one.version for python in pythons for one in shelf.of_recipe(recipe, python)]
            needed.update([alias for alias in aliases if any(map(alias.stands_for, needed))])
            for one in pruning.spare_in(shelf.of_recipe(recipe, ""), keep, needed):
                spare.append(one.entry)
                reason = store.remove(Path(one.entry), one.version.name, self._task.check_mode)
                left.update({one.entry: reason} if reason else {})
        return self._told("The store", spare, left)

    def _told(self, place: str, spare: list[str], left: dict[str, str]) -> Data:
        verb = "would be removed" if self._task.check_mode else "was removed"
        lines = [f"{path} stays, since {left[path]}" if path in left else f"{path} {verb}" for path in spare]
        self.say("\n  ".join([f"{place}:", *(lines or ["There is no old version to remove"])]))
        return {"changed": len(left) < len(spare)}


def _needed_by(locked: lock.Lock, recipe: str, pythons: Iterable[str]) -> set[Version]:
    entries = lock.entries_for(locked, recipe)
    versions = {version_in(one, python) for python in ("", *pythons) for one in entries}
    return {*versions, *pruning.needed_for(filter(None, map(lock.course_in, entries)))}
