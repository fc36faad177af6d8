"""Picks each group's builder from the hosts that are left."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..plugin_utils.fleet_action import WholeFleetAction
from ..plugin_utils.planning import duties


class ActionModule(WholeFleetAction):
    ARGUMENT_SPEC = {
        "position": {"type": "int", "required": True},
        "ignore_store": {"type": "bool", "default": False},
    }

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        groups = self.groups_at(arguments["position"], self.active_hosts)
        held, settings = self.holdings(groups), self.settings
        if arguments["ignore_store"]:
            held, settings = replace(held, manifests={}), replace(settings, together=False)
        assigned = duties.round_of(groups, held, settings)
        building = any(one["duty"] == "build" for one in assigned.values())
        return {"changed": False, "duties": assigned, "building": building}
