"""Makes the fleet's plan from those of the hosts, the store and the lock file, and shows it. It runs once."""

from __future__ import annotations

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

from ansible import context
from ansible.errors import AnsibleError
from ansible.utils.vars import load_extra_vars

from ..module_utils.errors import FleetError
from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.inventory.settings import Settings, read_settings
from ..plugin_utils.planning.builder import mirror_of
from ..plugin_utils.planning.fleet_plan import Absentee, FleetPlanner, running
from ..plugin_utils.planning.groups import WITHOUT_A_RESULT, Plan, stages_for
from ..plugin_utils.planning.model import HostPlan
from ..plugin_utils.planning.wording import some_of
from ..plugin_utils.recipes.inputs import recipe_references
from ..plugin_utils.recipes.recipe_files import name_of
from ..plugin_utils.records import Data, from_data, to_data
from ..plugin_utils.report.outcome import Outcome
from ..plugin_utils.rollouts.model import Request, timestamp
from ..plugin_utils.store import lock, memory, store
from ..plugin_utils.store.shelf import Mirror, Shelf


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"playbook": {"type": "str", "required": True}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        hostvars = task_vars["hostvars"]
        plans = {
            host: from_data(HostPlan, hostvars[host]["__stages_host"]["plan"])
            for host in task_vars["ansible_play_hosts"]
        }
        try:
            return self._plan(arguments["playbook"], plans, task_vars)
        except FleetError as error:
            outcomes = {host: Outcome(installed=running(plan), is_passed_over=True) for host, plan in plans.items()}
            return {**error.as_result(), "outcomes": to_data(outcomes)}

    def _plan(self, playbook: str, plans: dict[str, HostPlan], task_vars: Data) -> Data:
        settings, has_no_result = read_settings(self.variable), playbook in WITHOUT_A_RESULT
        stages = stages_for(playbook, task_vars["ansible_run_tags"], task_vars["ansible_skip_tags"])
        if playbook == "mirror" and "://" in str(self.variable("build_mirror") or "://"):
            raise FleetError("Set build_mirror to the folder on the controller that is to hold the mirror.")
        if stages and not self._task.check_mode:
            store.sweep(settings.store)
        locked = {} if has_no_result else lock.read_lock(settings.lock)
        planner = FleetPlanner(
            plans,
            self._mirror(plans) if has_no_result else Shelf(settings.store, locked),
            settings,
            Request(timestamp(time.time())) if has_no_result else self._request(playbook, settings, plans),
            locked,
            {} if has_no_result else self._recalled(settings.store),
            builds=not stages or bool({"prepare", "build"}.intersection(stages)),
            absentees=self._absentees(task_vars),
            installs=not has_no_result,
        )
        self._show(planner)
        recipes = {host: tuple(one.identity.name for one in plan.builds) for host, plan in plans.items()}
        # A run may name only some of a host's recipes, and must not cost the others their place in the lock file.
        recipes = recipes if settings.lock_update and playbook != "rollback" else {}
        changes_lock = not has_no_result and self._foresee_lock(settings.lock, locked, planner, recipes, stages)
        uses_cache = playbook == "build" and "build" in stages and not all(group.is_stored for group in planner.groups)
        cache_host, address = self._cache(task_vars)
        if uses_cache and (cache_host or (settings.together and not self._task.check_mode)):
            store.cache_password(settings.store)
        plan = Plan(
            groups=planner.groups,
            refusals=planner.refusals,
            stages=stages,
            waits=settings.wait or playbook == "rehearse",
            together=settings.together and not has_no_result,
            check=self._task.check_mode,
            cache_host=cache_host if uses_cache else "",
            cache_address=address if uses_cache else "",
            store=str(settings.store),
            lock=str(settings.lock or ""),
            recipes=recipes,
            changes_lock=changes_lock,
        )
        outcomes = {host: planner.outcome(host) for host in plans}
        private = {
            word: what for one in plans.values() if one.elsewhere for word, what in one.elsewhere.private.items()
        }
        news = {"plan": plan, "outcomes": outcomes, "private_words": private}
        return to_data({"changed": False, "run": secrets.token_hex(8), **news})

    def _foresee_lock(
        self, path: Path | None, old: lock.Lock, planner: FleetPlanner, recipes: Data, stages: tuple[str, ...]
    ) -> bool:
        diff = lock.diff(path, old, lock.updated(old, planner.expected, recipes)) if path else []
        if diff and (not stages or self._task.check_mode or self._task.diff):
            self.say("\n".join(diff))
        if path and diff and "install" in stages and not os.access(folder := path.resolve().parent, os.W_OK):
            raise FleetError(f"build_lock: cannot write {path}.", f"Make sure that {folder} exists and can be written.")
        return bool(diff)

    def _request(self, playbook: str, settings: Settings, plans: dict[str, HostPlan]) -> Request:
        invited, active = (self._task_vars[f"ansible_play_hosts{part}"] for part in ("_all", ""))
        asked = {host: str(self._task_vars["hostvars"][host].get("rollback_to") or "").strip() for host in active}
        if len(set(asked.values())) > 1:
            raise FleetError("rollback_to differs between hosts.", "Give it with -e, and pick hosts with --limit.")
        goes_back = playbook == "rollback" or settings.rollback_to
        is_limited = context.CLIARGS.get("subset") and set(self._task_vars["groups"]["all"]).difference(invited)
        return Request(
            now=timestamp(time.time()),
            undoes=playbook == "rollback",
            to=settings.rollback_to,
            names=settings.rollback_names or (self._named_for_this_run(plans) if goes_back else ()),
            only=tuple(sorted(invited)) if is_limited else (),
            dropouts=tuple(host for host in invited if host not in active),
        )

    def _named_for_this_run(self, plans: dict[str, HostPlan]) -> tuple[str, ...]:
        """The inventory's recipes pick nothing, for the last rollout may have been of one that came with -e."""
        if "build_recipe" not in load_extra_vars(self._loader):
            return ()
        # A broken recipe has no key, like an install that no recipe gives.
        stems = {name_of(Path(reference).stem) for reference in recipe_references(self.variable("build_recipe"))}
        names = {build.identity.name for plan in plans.values() for build in plan.builds if build.identity.key}
        return tuple(sorted(names.union(*(stems.intersection(plan.installed) for plan in plans.values()))))

    def _recalled(self, folder: Path) -> memory.Courses:
        hosts = memory.addresses(self._task_vars["hostvars"], self._task_vars["groups"]["all"]).items()
        noted = memory.read(folder).items()
        return {recipe: {host: courses[at] for host, at in hosts if at in courses} for recipe, courses in noted}

    def _mirror(self, plans: dict[str, HostPlan]) -> Mirror:
        identities = [build.identity for plan in plans.values() for build in plan.builds]
        return Mirror({one.key: mirror_of(one, self.variable, is_to_be_made=True)[0] for one in identities})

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
        for host in planner.plans:
            if lines := planner.lines(host):
                alike.setdefault(lines, []).append(host)
        blocks = ["\n  ".join([f"{some_of(hosts)}:", *lines]) for lines, hosts in alike.items()]
        self.say("\n".join([*blocks, *planner.overview]))
