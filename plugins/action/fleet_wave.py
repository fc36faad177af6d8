"""Picks the hosts that install next."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.fleet_action import WholeFleetAction
from ..plugin_utils.planning import rollout


class ActionModule(WholeFleetAction):
    ARGUMENT_SPEC = {
        "position": {"type": "int", "required": True},
        "is_last": {"type": "bool", "default": False},
    }

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        everyone, active = task_vars["ansible_play_hosts_all"], set(self.active_hosts)
        groups = self.groups_at(arguments["position"], everyone)
        tries, stored = self.of_hosts("__fleet_tried", everyone), self.holdings(groups).manifests
        installing: list[str] = []
        halted: dict[str, str] = {}
        for group in (group for group in groups if group.name in stored):
            # The builder is the canary: its result is most likely to work there.
            members = group.candidates()[:1] + group.members
            hosts = list(dict.fromkeys(member.host for member in members if member.installs(group.key)))
            tried = {host: host in active for host in hosts if group.key in tries.get(host, [])}
            waiting = [host for host in hosts if host in active and host not in tried]
            wave, reason = rollout.next_wave(waiting, tried, self.settings.batch_size(len(hosts)), arguments["is_last"])
            installing += wave
            halted.update(dict.fromkeys(waiting if reason else [], reason))
        return {"changed": False, "installing": installing, "halted": halted}
