"""Does for the copies on a host's build_on what status.yml, stop.yml and clean.yml do on the host itself."""

from __future__ import annotations

from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts import machines
from ..plugin_utils.records import Data, Problem, to_data


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"duty": {"type": "str", "choices": ["status", "stop", "clean"], "required": True}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        name, hostvars = machines.chosen_for(self)[0], task_vars["hostvars"]
        hosts = [one for one in task_vars["ansible_play_hosts"] if str(hostvars[one].get("build_on")).strip() == name]
        # The first of them acts for all.
        if not name or task_vars["inventory_hostname"] in hosts[1:]:
            return {"changed": False}
        try:
            return self._visit(name, arguments["duty"], hosts or [task_vars["inventory_hostname"]])
        except FleetError as error:
            # The host has its own part to do first.
            if arguments["duty"] != "status":
                return {"changed": False, "problem": to_data(Problem.of(error))}
            self.warn(f"{error.cause} {error.remedy}")
            return {"changed": False, "outcome": {"remarks": [f"nothing is known of {name}"]}}

    def _visit(self, name: str, duty: str, hosts: list[str]) -> Data:
        machine, survey = machines.survey_machine(self, name)
        folder = survey["folders"]["build_dir"]["path"]
        if not machine.user.exists:
            return {"changed": False}
        with machines.visiting(self, machine) as there:
            if duty == "clean":
                found = there.call("edgebuild.fleet._build_space", path=folder, copies_of=hosts)
                for verb, paths in (("Deleted", found["deleted"]), ("Left, as not ours,", found["left"])):
                    self.say("\n  ".join([f"{verb} on {name}:", *(paths or ["nothing"])]))
                return {"changed": found["changed"]}
            found = there.call("edgebuild.fleet._jobs", build_dir=folder, copies_of=hosts, stop=duty == "stop")
        outcomes: Data = {}
        for copy in found["copies"]:
            outcome = outcomes.setdefault(copy["host"], {"jobs": [], "duty": ""})
            outcome["jobs"] += [{**job, "machine": name} for job in copy["outcome"].get("jobs", [])]
            outcome["duty"] = outcome["duty"] or copy["outcome"].get("duty", "")
        return {"changed": found["changed"], "outcomes": outcomes}
