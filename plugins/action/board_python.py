"""Finds a Python for Ansible's modules with nothing but a shell."""

from __future__ import annotations

import sys
from typing import Any

from ansible.release import __version__

from ..module_utils.errors import FleetError
from ..module_utils.versions import version_tuple
from ..plugin_utils.action import FleetAction
from ..plugin_utils.tools.interpreters import choose_interpreter, probe_script


class ActionModule(FleetAction):
    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        given = str(self.variable("ansible_python_interpreter") or "")
        given = "" if given.startswith("auto") else given
        result = self._low_level_execute_command(probe_script(given), sudoable=False)
        if "probed" not in result["stdout"]:
            raise FleetError(f"This host's shell did not run a command: {result['stderr'] or result['stdout']}")
        controller = (sys.executable, tuple(sys.version_info[:2]))
        path = choose_interpreter(result["stdout"], given, version_tuple(__version__), controller)
        return {"changed": False, "path": path}
