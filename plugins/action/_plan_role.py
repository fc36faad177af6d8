"""Turns the variables of a role that is used alone into its plan. The task needs no_log."""

from __future__ import annotations

from ..module_utils.errors import FleetError, naming_variables
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.surveying import pinner_for, read_recipes
from ..plugin_utils.planning.alone import RolePlan, RolePlanner
from ..plugin_utils.records import Data, Problem, to_data


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"survey": {"type": "dict", "required": True}, "role": {"type": "str", "required": True}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        try:
            return {"changed": False, **to_data(self._plan(to_data(arguments["survey"]), arguments["role"]))}
        except FleetError as error:
            # no_log would hide a failure, so the next task tells of it.
            prefix = arguments["role"] if arguments["role"] in ("tensorflow", "deepspeech") else ""
            return {"changed": False, "refusal": to_data(Problem(error.cause, naming_variables(error.remedy, prefix)))}

    def _plan(self, survey: Data, role: str) -> RolePlan:
        planner = RolePlanner(survey["board"], survey, self.variable, pinner_for(self, {}))
        if tool := {"jdk": planner.jdk, "bazel": planner.bazel, "cuda": planner.cuda}.get(role):
            return tool()
        reference = str(self.variable(f"{role}_recipe") or "").strip()
        return planner.build(role, read_recipes(self, [reference], survey).get(reference))
