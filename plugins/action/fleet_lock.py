"""Writes what the hosts were given into the lock file."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.fleet_action import WholeFleetAction
from ..plugin_utils.planning.groups import form_groups
from ..plugin_utils.store import lock


class ActionModule(WholeFleetAction):
    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        groups = form_groups(self.of_hosts("preflight_plan", self.active_hosts), {}).values()
        held = self.holdings(groups)
        new = lock.updated(
            held.lock,
            [
                (group.name, held.manifests[group.name], [member.host for member in group.members])
                for group in groups
                if group.name in held.manifests
            ],
        )
        changed = self.settings.lock is not None and not lock.is_written(self.settings.lock, new)
        if self.settings.lock and changed and not self._task.check_mode:
            lock.write_lock(self.settings.lock, new)
        return {"changed": changed}
