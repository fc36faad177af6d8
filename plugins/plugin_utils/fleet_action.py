"""What the actions that run once for the whole fleet read of its hosts and of the store."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ..module_utils.errors import FleetError
from .action import FleetAction
from .inventory.settings import Settings, read_settings
from .planning.duties import Holdings
from .planning.groups import Group, form_groups
from .store import first_format, store
from .store.former_entries import find_entry
from .store.lock import read_lock


class WholeFleetAction(FleetAction):
    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.variable)

    @property
    def active_hosts(self) -> list[str]:
        return list(self._task_vars["ansible_play_hosts"])

    def of_hosts(self, name: str, hosts: Iterable[str]) -> dict[str, Any]:
        """One variable of each host that has it."""
        found = {host: self._task_vars["hostvars"][host].get(name) for host in hosts}
        return {host: value for host, value in found.items() if value}

    def groups_at(self, position: int, hosts: list[str]) -> list[Group]:
        """The groups for the recipe at that place in each host's list."""
        plans = self.of_hosts("preflight_plan", hosts)
        narrowed = {host: {**plan, "builds": plan["builds"][position : position + 1]} for host, plan in plans.items()}
        return list(form_groups(narrowed, self.of_hosts("__fleet_failures", hosts)).values())

    def holdings(self, groups: Iterable[Group], verify: bool = False) -> Holdings:
        manifests, damage = {}, {}
        if verify and not self._task.check_mode and self.variable("__fleet_run") != "plan":
            store.sweep(self.settings.store)
        for group in groups:
            entry = find_entry(self.settings.store, group.name)
            try:
                if (manifest := store.read_manifest(entry)) and not self._collects_again(group, manifest):
                    manifests[group.name] = manifest
                    if verify:
                        store.verify(entry, manifest)
            except FleetError as error:
                damage[group.name] = {"cause": error.cause, "remedy": error.remedy}
        return Holdings(manifests, damage, read_lock(self.settings.lock))

    def _collects_again(self, group: Group, manifest: store.Manifest) -> bool:
        """A result that may lack files. Where this run cannot find out, it is installed with a warning."""
        if self.variable("__fleet_run") == "install" or not first_format.doubt(manifest):
            return False
        builders = [
            member.plan["member"] for member in group.members if member.may_build and not member.plan["problems"]
        ]
        has_tree = any(facts["work"].get(group.recipe, {}).get("key") == group.key for facts in builders)
        return has_tree or (bool(builders) and first_format.is_surely_wrong(manifest))
