"""Catches variables that would otherwise be ignored or misread without a word."""

from __future__ import annotations

from typing import Any

from ansible import context
from ansible.utils.display import Display

from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.inventory.spelling import known_variables, misspellings
from ..plugin_utils.inventory.typed_variables import misreadings
from ..plugin_utils.inventory.variable_files import typed_texts

# Ansible's own, which stand on the same lines of an inventory.
_OF_THE_LOGIN = ("ansible_host", "ansible_user", "ansible_python_interpreter", "ansible_ssh_private_key_file")


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"needs_recipe": {"type": "bool", "default": False}}

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        ours = {name: task_vars[name] for name in known_variables().union(_OF_THE_LOGIN) if name in task_vars}
        texts = typed_texts(self._loader, task_vars, context.CLIARGS.get("extra_vars", ()))
        if slips := misreadings(ours, texts):
            raise FleetError("\n".join(slips))
        # Only a warning: the name may be the user's own.
        hints = {
            meant: f"{name} is not a variable of edgebuild.fleet. Did you mean '{meant}'?"
            for name, meant in misspellings(task_vars).items()
        }
        if arguments["needs_recipe"] and not self.variable("build_recipe"):
            remedy = hints.get("build_recipe", "Set it in the inventory, as in build_recipe=tensorflow.")
            raise FleetError("build_recipe is not set for this host.", remedy)
        for hint in hints.values():
            Display().warning(hint)
        return {"changed": False}
