"""For a role that is used alone: waits for its job, and fails if that did."""

from __future__ import annotations

from ..module_utils.errors import FleetError
from ..plugin_utils.job_action import PlannedJobAction, wait_for_job
from ..plugin_utils.records import Data


class ActionModule(PlannedJobAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        if not arguments["is_running"]:
            self.keep()
            return {"changed": False}
        wait_for_job(self, arguments["python"], self.job.state_dir)
        try:
            result = self.ending()
        except FleetError as error:
            # Ansible's own report of a failure is one line of JSON.
            self.say(f"[{task_vars['inventory_hostname']}] {error.as_result()['msg']}", is_failure=True)
            error.details.pop("summary", None)
            raise
        return {name: value for name, value in result.items() if name != "summary"}
