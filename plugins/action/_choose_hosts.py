"""Finds the hosts that have a part in the run, without contacting any."""

from __future__ import annotations

from ansible import context
from ansible.errors import AnsibleError
from ansible.utils.vars import load_extra_vars

from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.inventory.spelling import misspellings
from ..plugin_utils.planning.wording import some_of
from ..plugin_utils.records import Data


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"playbook": {"type": "str", "required": True}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        playbook, hostvars, known = arguments["playbook"], task_vars["hostvars"], set(task_vars["groups"]["all"])
        hosts = [host for host in task_vars["ansible_play_hosts_all"] if host in known]
        builds = playbook in ("build", "install", "mirror", "plan", "rehearse")
        if not hosts:
            given = " ".join(context.CLIARGS.get("args") or [playbook])
            command = f"ansible-playbook {given} -i localhost, -c local" + " -e build_recipe=tensorflow" * builds
            remedy = f"Name your inventory with -i. For this machine itself: {command}"
            raise FleetError("There are no hosts to work on.", remedy)
        chosen = [host for host in hosts if _has_a_recipe(hostvars[host])]
        machines = {name for host in chosen if (name := _machine_of(hostvars[host])) != host}
        if "build_recipe" in load_extra_vars(self._loader):
            # That is meant for the boards.
            chosen = [host for host in chosen if host not in machines]
        hints = {
            f"{name} is not a variable of edgebuild.fleet. Did you mean 'build_recipe'?"
            for host in set(hosts).difference(chosen)
            for name in misspellings(hostvars[host], {"build_recipe"})
        }
        if builds and not chosen:
            remedy = " ".join(hints) or "Set it in the inventory, as in build_recipe=tensorflow."
            raise FleetError("build_recipe is not set for any host.", remedy)
        for hint in hints:
            self.warn(hint)
        caches = {hostvars[host].get("build_cache_host") for host in chosen} if builds else set()
        is_for_all = not chosen or playbook in ("enroll", "tfjs_restore")
        left_out = [] if is_for_all else [host for host in hosts if host not in {*chosen, *caches}]
        if untouched := [host for host in left_out if host not in machines]:
            self.say(f"Left untouched, since they have no build_recipe: {some_of(untouched)}")
        taking_part = [host for host in hosts if host not in left_out] if left_out else ["all"]
        return {"changed": False, "ansible_facts": {"edgebuild_hosts": taking_part}}


def _machine_of(variables: Data) -> str:
    try:
        return str(variables.get("build_on")).strip()
    except AnsibleError:  # The plan says what is wrong with it.
        return ""


def _has_a_recipe(variables: Data) -> bool:
    try:
        return bool(variables.get("build_recipe"))
    except AnsibleError:  # The plan says what is wrong with it.
        return True
