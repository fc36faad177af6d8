"""Shows a host's plan, and stops the host where something stands in its way."""

from __future__ import annotations

from ansible.errors import AnsibleConnectionFailure

from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.records import Data, Problem, from_data
from ..plugin_utils.report import terminal


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        """A problem that `is_told` reaches the user through the summary, and one that `is_a_cause` through a rescue."""
        host = task_vars["inventory_hostname"]
        if arguments.get("lines"):
            self.say("\n  ".join([f"{host}:", *arguments["lines"]]))
        if not arguments.get("problem"):
            return {"changed": False}
        problem = from_data(Problem, arguments["problem"])
        if problem.kind == "unreachable":
            raise AnsibleConnectionFailure(problem.cause)
        if arguments.get("is_a_cause"):
            raise FleetError(problem.cause, problem.remedy)
        if arguments.get("is_told"):
            return {"failed": True, "msg": problem.cause.removesuffix(":"), "is_told": True}
        self.say(terminal.failure([host], problem), is_failure=True)
        return {"failed": True, "msg": "\n".join([problem.cause, *problem.evidence, problem.remedy]).strip()}
