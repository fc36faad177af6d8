"""Brings the copy of the task's host up to date, on the machine that builds for it."""

from __future__ import annotations

from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.copying import bring_up_to_date
from ..plugin_utils.planning.groups import Plan
from ..plugin_utils.planning.model import Job
from ..plugin_utils.records import Data, from_data


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        copy, group = (
            from_data(Job, arguments["job"]).copy,
            from_data(Plan, arguments["plan"]).group(arguments["group"]),
        )
        if not copy or self._task.check_mode:
            return {"changed": True}
        return {"changed": bring_up_to_date(self, copy, [member.host for member in group.members])}
