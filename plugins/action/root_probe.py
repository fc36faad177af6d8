"""Tries the task's become, and reports a refusal instead of failing."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleError

from ..plugin_utils.action import FleetAction


class ActionModule(FleetAction):
    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        try:
            result = self._low_level_execute_command("id -u", sudoable=True)
        except AnsibleError as error:
            return {"changed": False, "granted": False, "reason": " ".join(str(error).split())[:200]}
        granted = result["rc"] == 0 and result["stdout"].split()[-1:] == ["0"]
        output = [line for line in (result["stdout"] + result["stderr"]).splitlines() if "onnection to" not in line]
        return {"changed": False, "granted": granted, "reason": "" if granted else " ".join(output).strip()[:200]}
