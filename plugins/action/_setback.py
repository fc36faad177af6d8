"""Records for the next turn how a host's order has failed. Only a builder goes on, since it may yet install."""

from __future__ import annotations

from ..plugin_utils.action import FleetAction
from ..plugin_utils.planning.schedule import Setback
from ..plugin_utils.records import Data, from_data, to_data
from ..plugin_utils.report import terminal
from ..plugin_utils.report.outcome import problem_in
from ..plugin_utils.rollouts.model import Goal
from ..plugin_utils.rollouts.wording import halted


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        problem = problem_in(arguments["failure"])
        self.say(terminal.failure([task_vars["inventory_hostname"]], problem), is_failure=True)
        if arguments["duty"] in ("prepare", "collect") and not self._task.check_mode:
            return {"changed": False, "turn": arguments["turn"], "setback": to_data(Setback(problem))}
        brief = {"problem": {"cause": problem.cause}}
        advice = [halted(from_data(Goal, arguments["goal"]))] if arguments["duty"] == "install" else []
        outcomes = to_data({task_vars["inventory_hostname"]: {"failures": advice}})
        verdict = {"failed": True, "msg": problem.cause.partition("\n")[0], "is_told": True}
        return {**verdict, "turn": arguments["turn"], "setback": brief, "outcomes": outcomes}
