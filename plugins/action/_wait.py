"""For a role that is used alone: waits for its job, and fails if that did."""

from __future__ import annotations

from ansible.errors import AnsibleConnectionFailure

from ..module_utils.errors import FleetError
from ..plugin_utils import values
from ..plugin_utils.hosts.watching import Watch, wait_for_any
from ..plugin_utils.job_action import PlannedJobAction
from ..plugin_utils.records import Data


class ActionModule(PlannedJobAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        if not arguments["is_running"]:
            self.keep()
            return {"changed": False}
        host, patience_s = (
            task_vars["inventory_hostname"],
            values.reconnect_seconds(self.variable("build_reconnect_timeout")),
        )
        if lost := wait_for_any([Watch(host, self, arguments["python"], self.job.state_dir, patience_s)])[1]:
            raise AnsibleConnectionFailure(lost[host].cause)
        try:
            result = self.ending()
        except FleetError as error:
            # Ansible's own report of a failure is one line of JSON.
            self.say(f"[{host}] {error.as_result()['msg']}", is_failure=True)
            error.details.pop("summary", None)
            raise
        return {name: value for name, value in result.items() if name != "summary"}
