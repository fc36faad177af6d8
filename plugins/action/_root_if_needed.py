"""Runs a module as root only where its check mode, without root, finds something to do."""

from __future__ import annotations

from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.records import Data


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        module, options = f"edgebuild.fleet.{arguments['module']}", arguments["options"]
        with acting_as(self, None):
            found = self.predict(module, **options)
        could_not_tell = found.get("failed") and found.get("needs_root")
        if could_not_tell or (not self._task.check_mode and (found.get("needs_root") or found.get("changed"))):
            return self._execute_module(module, dict(options), task_vars=task_vars)
        return found
