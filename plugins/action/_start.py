"""Starts a job, or joins the one that is running, and returns at once."""

from __future__ import annotations

from ..plugin_utils.job_action import PlannedJobAction
from ..plugin_utils.records import Data


class ActionModule(PlannedJobAction):
    def carry_out(self, arguments: Data) -> Data:
        return self.ask("started", files=arguments["files"])
