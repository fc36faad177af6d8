"""Reads a host's recipes and variables, once, and plans its builds. The task needs no_log, and becomes root."""

from __future__ import annotations

from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.hosts.examining import examine
from ..plugin_utils.hosts.surveying import read_recipes
from ..plugin_utils.inventory.settings import read_settings
from ..plugin_utils.planning.finishing import finished_plan
from ..plugin_utils.planning.host_plan import Planner
from ..plugin_utils.planning.model import HostPlan
from ..plugin_utils.planning.wording import as_one
from ..plugin_utils.recipes.inputs import recipe_references, standalone_needs
from ..plugin_utils.records import Data, Problem, to_data
from ..plugin_utils.store.lock import read_lock
from ..plugin_utils.store.store import entry_name


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"survey": {"type": "dict", "required": True}, "playbook": {"type": "str", "default": ""}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        try:
            plan = self._plan(to_data(arguments["survey"]), arguments["playbook"])
        except FleetError as error:
            # no_log would hide a failure, so the next task tells of it.
            plan = HostPlan(problems=(Problem.of(error),), install_problems=(Problem.of(error),))
        refusal = as_one(plan.problems) if plan.problems else None
        return to_data({"changed": False, "plan": plan, "refusal": refusal})

    def _plan(self, survey: Data, playbook: str) -> HostPlan:
        """Without a playbook, it is for the preflight role."""
        settings = read_settings(self.variable)
        references = recipe_references(self.variable("build_recipe" if playbook else "preflight_recipes"))
        with acting_as(self, None):
            recipes = read_recipes(self, references, survey)
        lock = {} if settings.lock_update or not playbook else read_lock(settings.lock)
        planner = Planner(survey["board"], survey, self.variable, "mirror" if playbook == "mirror" else "store", lock)
        for reference in references:
            planner.add(reference, recipes.get(reference))
        if needs := planner.attempt(standalone_needs, self.variable):
            planner.add_needs(needs, installs=False)
        draft = planner.finish()
        entries = [settings.store / entry_name(one.identity.name, one.identity.key) for one in draft.builds]
        is_stored = all(entry.exists() for entry in entries)
        may_build = playbook in ("", "mirror") or not (is_stored or playbook == "install" or draft.wish is False)
        return finished_plan(draft, survey["board"], survey, examine(self, draft, survey, may_build))
