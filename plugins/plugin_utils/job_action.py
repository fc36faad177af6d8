"""Waits for a detached job in short calls, so that progress shows and a dropped connection costs nothing."""

from __future__ import annotations

import time
from typing import Any, ClassVar

from ansible import context
from ansible.errors import AnsibleConnectionFailure
from ansible.utils.display import Display

from . import values
from .action import FleetAction
from .downloads.origins import proxy_environment
from .report.progress import progress_line

display = Display()

_RECONNECT_PATIENCE_S = 600
_RECONNECT_PAUSE_S = 5


class JobAction(FleetAction):
    MODULE: ClassVar[str]
    _supports_async = True

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        proxy = (str(self.variable(name) or "").strip() for name in ("build_proxy", "build_no_proxy"))
        # Every job that follows the tensorflow role's planning keeps the secrets of that recipe.
        secrets = task_vars.get("__tensorflow_resolved", {}).get("secrets", [])
        arguments = {"proxy": proxy_environment(*proxy), "secrets": secrets, **arguments}
        if arguments.get("state", "built") != "built" or "wait_seconds" in arguments or self._task.async_val:
            return self._execute_module(self.MODULE, arguments, task_vars=task_vars, wrap_async=self._task.async_val)

        self._patience_s = values.seconds(
            self.variable("build_reconnect_timeout"), "build_reconnect_timeout", _RECONNECT_PATIENCE_S
        )
        host = task_vars["inventory_hostname"]
        started_at = time.monotonic()
        result = self._execute_module(self.MODULE, {**arguments, "wait_seconds": 3}, task_vars=task_vars)
        if result.get("running"):
            self._mention_unwatched_hosts(task_vars)
        while result.get("running"):
            if result["progress"]:
                display.display(progress_line(host, arguments.get("label") or "bazel", result["progress"]))
            # A line every few seconds at first, and one a minute in a build that takes hours.
            wait_seconds = int(min(60, 5 + (time.monotonic() - started_at) / 20))
            result = self._poll({**arguments, "run_id": result["run_id"], "wait_seconds": wait_seconds}, task_vars)
        if result.get("throttled_s"):
            display.warning(f"{host} was slowed by heat for {result['throttled_s']} s of this job. Give it a fan.")
        if "diagnosis" in result and "__fleet_run" not in task_vars:
            # Ansible's own report of a failure is one line of JSON. The collection's playbooks end with a summary.
            display.display(f"[{host}] {result['msg']}", color="red")
        return result

    def _poll(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        deadline = time.monotonic() + self._patience_s
        while True:
            try:
                return self._execute_module(self.MODULE, arguments, task_vars=task_vars)
            except AnsibleConnectionFailure:
                if time.monotonic() > deadline:
                    raise
            display.display(f"[{task_vars['inventory_hostname']}] connection lost; the job goes on, reconnecting")
            self._connection._shell.tmpdir = None
            self._connection.close()
            time.sleep(_RECONNECT_PAUSE_S)

    @staticmethod
    def _mention_unwatched_hosts(task_vars: dict[str, Any]) -> None:
        duties, forks = task_vars.get("__fleet_round", {}).get("duties"), context.CLIARGS.get("forks") or 0
        hosts = [
            host
            for host in task_vars["ansible_play_batch"]
            if not duties or duties.get(host, {}).get("duty") == "build"
        ]
        if len(hosts) > forks > 0:
            display.warning(f"Only {forks} of {len(hosts)} hosts can be watched at once: use --forks {len(hosts)}.")
