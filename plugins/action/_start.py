"""Starts a job, or joins the one that is running, and returns at once."""

from __future__ import annotations

from ..plugin_utils.job_action import PlannedJobAction
from ..plugin_utils.records import Data


class ActionModule(PlannedJobAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        return self.ask("started", files=arguments["files"])
