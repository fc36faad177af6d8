"""Makes the fleet's plan from those of the hosts, the store and the lock file, and shows it. It runs once."""

from __future__ import annotations

import secrets
from contextlib import suppress
from functools import partial

from ansible.errors import AnsibleError

from ..module_utils.errors import FleetError
from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.inventory.settings import read_settings
from ..plugin_utils.planning.builder import mirror_of
from ..plugin_utils.planning.fleet_plan import Absentee, FleetPlanner
from ..plugin_utils.planning.groups import Plan, stages_for
from ..plugin_utils.planning.model import HostPlan, Identity
from ..plugin_utils.planning.wording import some_of
from ..plugin_utils.recipes.inputs import recipe_references
from ..plugin_utils.records import Data, from_data, to_data
from ..plugin_utils.store import lookup, store
from ..plugin_utils.store.lock import read_lock


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"playbook": {"type": "str", "required": True}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        playbook, settings, hostvars = arguments["playbook"], read_settings(self.variable), task_vars["hostvars"]
        stages = stages_for(playbook, task_vars["ansible_run_tags"], task_vars["ansible_skip_tags"])
        if playbook == "mirror" and "://" in str(self.variable("build_mirror") or "://"):
            raise FleetError("Set build_mirror to the folder on the controller that is to hold the mirror.")
        if stages and not self._task.check_mode:
            store.sweep(settings.store)
        hosts = task_vars["ansible_play_hosts"]
        plans = {host: from_data(HostPlan, hostvars[host]["__stages_host"]["plan"]) for host in hosts}
        lock = {} if playbook == "mirror" else read_lock(settings.lock)
        look_up = self._in_the_mirror if playbook == "mirror" else partial(lookup.look_up, settings.store, lock)
        builds = not stages or bool({"prepare", "build"}.intersection(stages))
        planner = FleetPlanner(plans, look_up, settings, lock, builds, self._absentees(task_vars))
        self._show(planner)
        uses_cache = playbook == "build" and "build" in stages and not all(group.is_stored for group in planner.groups)
        cache_host, address = self._cache(task_vars)
        if cache_host and uses_cache:
            store.cache_password(settings.store)
        plan = Plan(
            groups=planner.groups,
            refusals=planner.refusals,
            stages=stages,
            waits=settings.wait,
            together=settings.together and playbook != "mirror",
            check=self._task.check_mode,
            cache_host=cache_host if uses_cache else "",
            cache_address=address if uses_cache else "",
            store=str(settings.store),
            lock=str(settings.lock or ""),
        )
        outcomes = {host: {"groups": names} for host, names in planner.names.items()}
        return {"changed": False, "run": secrets.token_hex(8), "plan": to_data(plan), "outcomes": outcomes}

    def _in_the_mirror(self, identity: Identity, *dummy: bool) -> lookup.Holding:
        folder = mirror_of(identity, self.variable, is_to_be_made=True)[0]
        return lookup.Holding(store.entry_name(identity.name, identity.key), folder)

    def _absentees(self, task_vars: Data) -> tuple[Absentee, ...]:
        found, invited = [], {*task_vars["ansible_play_hosts_all"]}
        for host in sorted(set(task_vars["groups"]["all"]).difference(task_vars["ansible_play_hosts"])):
            with suppress(FleetError, AnsibleError):  # What is wrong with it does not concern this run.
                variables = task_vars["hostvars"][host]
                if values.flag(variables.get("build_builder") or False, "build_builder"):
                    recipes = tuple(recipe_references(variables.get("build_recipe")))
                    found.append(Absentee(host, recipes, host not in invited))
        return tuple(found)

    def _cache(self, task_vars: Data) -> tuple[str, str]:
        """Its host, and the address at which the others reach it."""
        host, known = self.variable("build_cache_host"), task_vars["groups"]["all"]
        if not host:
            return "", ""
        if host not in known:
            raise FleetError(f"build_cache_host: the inventory has no '{host}'.", values.did_you_mean(host, known))
        variables = task_vars["hostvars"][host]
        address = variables.get("build_cache_address") or variables.get("ansible_host") or host
        return host, f"{address}:{variables.get('build_cache_port', 8980)}"

    def _show(self, planner: FleetPlanner) -> None:
        alike: dict[tuple[str, ...], list[str]] = {}
        for host in (host for host, plan in planner.plans.items() if plan.lines or plan.install_lines):
            alike.setdefault(planner.lines(host), []).append(host)
        blocks = ["\n  ".join([f"{some_of(hosts)}:", *lines]) for lines, hosts in alike.items()]
        self.say("\n".join([*blocks, *planner.overview]))
