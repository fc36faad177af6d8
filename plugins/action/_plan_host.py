"""Reads a host's recipes and variables, once, and plans its builds. The task needs no_log, and becomes root."""

from __future__ import annotations

from dataclasses import replace

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts import machines
from ..plugin_utils.hosts.after_install import task_file
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.hosts.examining import examine, root_refusal
from ..plugin_utils.hosts.installs import installer_of, read_installs
from ..plugin_utils.hosts.surveying import pinner_for, read_recipes
from ..plugin_utils.inventory.settings import read_settings
from ..plugin_utils.planning.finishing import finished_plan, for_a_rollback
from ..plugin_utils.planning.groups import WITHOUT_A_RESULT
from ..plugin_utils.planning.host_plan import Planner
from ..plugin_utils.planning.job import Goal
from ..plugin_utils.planning.model import HostPlan
from ..plugin_utils.planning.wording import as_one
from ..plugin_utils.recipes.inputs import recipe_references, standalone_needs
from ..plugin_utils.recipes.recipe_schema import Variables
from ..plugin_utils.records import Data, Problem, to_data
from ..plugin_utils.rollouts.model import Installed
from ..plugin_utils.store.lock import read_lock
from ..plugin_utils.store.store import entry_name

_GOALS: dict[str, Goal] = {"mirror": "mirror", "rehearse": "rehearsal"}


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"survey": {"type": "dict", "required": True}, "playbook": {"type": "str", "default": ""}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        survey, playbook, installed, tasks = to_data(arguments["survey"]), arguments["playbook"], {}, None
        try:
            installed = self._installed(survey, playbook)
            tasks = task_file(self) if playbook not in ("", *WITHOUT_A_RESULT) else ""
            plan = self._plan(survey, playbook, installed, tasks)
        except FleetError as error:
            # no_log would hide a failure, so the next task tells of it.
            plan = HostPlan(
                problems=(Problem.of(error),), install_problems=(Problem.of(error),), after_install=tasks or ""
            )
        if playbook == "rollback" and tasks is not None:
            plan = for_a_rollback(plan, survey, installed)
        refusal = as_one(plan.problems) if plan.problems else None
        return to_data({"changed": False, "plan": replace(plan, installed=installed), "refusal": refusal})

    def _installed(self, survey: Data, playbook: str) -> dict[str, Installed]:
        if playbook in ("", *WITHOUT_A_RESULT):
            return {}
        try:
            return read_installs(self, survey, thorough=playbook == "rollback" or bool(self.variable("rollback_to")))
        except (FleetError, AnsibleError) as error:
            if isinstance(error, AnsibleConnectionFailure):
                raise
            # Where that is for want of sudo, the plan says so among the host's other problems.
            if (
                playbook == "rollback"
                or installer_of(survey)[0].is_login
                or survey["is_root"]
                or not root_refusal(self)
            ):
                raise error if isinstance(error, FleetError) else FleetError(str(error)) from None
            return {}

    def _plan(self, survey: Data, playbook: str, installed: dict[str, Installed], after_install: str) -> HostPlan:
        """Without a playbook, it is for the preflight role."""
        settings = read_settings(self.variable)
        references = recipe_references(self.variable("build_recipe" if playbook else "preflight_recipes"))
        with acting_as(self, None):
            recipes = read_recipes(self, references, survey)
        lock = {} if settings.lock_update or not playbook else read_lock(settings.lock)
        goal = _GOALS.get(playbook, "store")

        def planned(survey: Data, variable: Variables) -> Planner:
            planner = Planner(survey["board"], survey, variable, goal, lock, pinner_for(self, lock))
            for reference in references:
                planner.add(reference, recipes.get(reference))
            return planner

        planner = planned(survey, self.variable)
        machine, may_fall_back = machines.chosen_for(self) if playbook not in ("", "mirror") else ("", True)
        if needs := planner.attempt(standalone_needs, self.variable):
            planner.add_needs(needs, installs=False)
        draft = replace(planner.finish(), after_install=after_install)
        entries = [settings.store / entry_name(one.identity.name, one.identity.key) for one in draft.builds]
        is_stored = all(entry.exists() for entry in entries)
        only_installs = playbook in ("install", "rollback")
        is_wanted = playbook in ("", *WITHOUT_A_RESULT) or not (is_stored or only_installs)
        may_build = is_wanted and may_fall_back and (playbook in ("", *WITHOUT_A_RESULT) or draft.wish is not False)
        draft.wish = draft.wish if may_fall_back else False
        plan = finished_plan(draft, survey["board"], survey, examine(self, draft, survey, may_build, installed))
        if not (machine and is_wanted) or plan.install_problems:
            return plan
        with acting_as(self, None):
            return replace(plan, elsewhere=machines.plan_on(self, machine, survey, planned))
