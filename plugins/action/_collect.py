"""Reads how a builder's job has ended, and brings its result to the controller."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..module_utils.errors import FleetError
from ..plugin_utils.hosts import collecting
from ..plugin_utils.job_action import PlannedJobAction
from ..plugin_utils.planning.model import Identity
from ..plugin_utils.planning.orders import only_rehearses
from ..plugin_utils.planning.schedule import Setback
from ..plugin_utils.records import Data, from_data, to_data
from ..plugin_utils.report import terminal
from ..plugin_utils.report.outcome import problem_in


class ActionModule(PlannedJobAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        """A failure is no end for the host, which may resume, or install what another builds."""
        try:
            ending = super().perform(arguments, task_vars)
            summary = ending.pop("summary")
        except FleetError as error:
            problem, summary = problem_in(error.as_result()), error.details.get("summary")
            if self.job.copy and problem.log:
                problem = replace(problem, log=f"{self.job.copy.machine.name}:{problem.log}")
            self.say(terminal.failure([task_vars["inventory_hostname"]], problem), is_failure=True)
            setback = Setback(problem, bool(error.details.get("interrupted")))
            outcome = {"jobs": [summary] if summary else [], "failures": [problem]}
            return to_data({"turn": arguments["turn"], "setback": setback, "outcome": outcome})
        done = {"changed": True, "turn": arguments["turn"], "setback": None, "outcome": {"jobs": [summary]}}
        return {**done, "ansible_facts": {**self.job.facts, "tensorflow_build": ending}}

    def carry_out(self, arguments: Data) -> Data:
        ending = self.ending()
        ending["summary"]["machine"] = self.job.copy.machine.name if self.job.copy else ""
        if arguments["stores"]:
            identity, seconds = from_data(Identity, arguments["identity"]), ending["summary"]["elapsed_s"]
            self._store(identity, Path(arguments["entry"]), seconds)
        return ending

    def _store(self, identity: Identity, entry: Path, seconds: int) -> None:
        if self.job.steps[-1]["kind"] == "seal":
            collecting.store_result(self, self.job, identity, entry, seconds)
        elif not only_rehearses(self.job):
            collecting.store_mirror(self, self.job.work or {}, entry)
