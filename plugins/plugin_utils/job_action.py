"""What the actions around a detached job share."""

from __future__ import annotations

import time
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from ansible import context
from ansible.errors import AnsibleConnectionFailure
from ansible.utils.display import Display

from . import values
from .action import FleetAction
from .hosts import transfers
from .inventory.settings import proxy_of
from .planning.model import Job
from .planning.orders import Share, order_for
from .records import Data, from_data
from .report.progress import progress_line
from .store.store import cache_password

display = Display()

_RECONNECT_PAUSE_S = 5


class JobAction(FleetAction):
    """Waits for a module's job in short calls, so that progress shows and a dropped connection costs nothing."""

    MODULE: ClassVar[str]
    _supports_async = True

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        arguments = {"proxy": proxy_of(self.variable), **arguments}
        if arguments.get("state", "built") != "built" or "wait_seconds" in arguments or self._task.async_val:
            return self._execute_module(self.MODULE, arguments, task_vars=task_vars, wrap_async=self._task.async_val)

        self._patience_s = values.reconnect_seconds(self.variable("build_reconnect_timeout"))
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
        _mention_heat(host, result)
        if "diagnosis" in result and "__fleet_run" not in task_vars:
            # Ansible's own report of a failure is one line of JSON. The collection's playbooks end with a summary.
            display.display(f"[{host}] {result['msg']}", color="red")
        return result

    def _poll(self, arguments: Data, task_vars: Data) -> Data:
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
    def _mention_unwatched_hosts(task_vars: Data) -> None:
        hosts, forks = task_vars["ansible_play_batch"], context.CLIARGS.get("forks") or 0
        if len(hosts) > forks > 0 and "__fleet_run" not in task_vars:
            display.warning(f"Only {forks} of {len(hosts)} hosts can be watched at once: use --forks {len(hosts)}.")


class PlannedJobAction(FleetAction):
    """For the tasks around a job of the plan. Their options are the `job`, and the host's `share` and the `plan`."""

    @cached_property
    def job(self) -> Job:
        return from_data(Job, self._task.args["job"])

    def ask(self, state: str, **options: Any) -> Data:
        share, plan = self._task.args.get("share"), self._task.args.get("plan") or {}
        address = plan.get("cache_address")
        cache_url = f"http://fleet:{cache_password(Path(plan['store']))}@{address}" if address else ""
        order = order_for(self.job, from_data(Share, share) if share else None, proxy_of(self.variable), cache_url)
        return self.call("edgebuild.fleet._job", job=order, state=state, **options)

    def ending(self) -> Data:
        """Raises where the job has failed. What it has learnt or bootstrapped is kept either way."""
        try:
            result = self.ask("ended")
        finally:
            self.keep()
        _mention_heat(self.variable("inventory_hostname"), result)
        return result

    def keep(self) -> None:
        for remote, local in {} if self._task.check_mode else self.job.keepsakes.items():
            transfers.keep(self, remote, Path(local))


def _mention_heat(host: str, result: Data) -> None:
    if result.get("throttled_s"):
        display.warning(f"{host} was slowed by heat for {result['throttled_s']} s of this job. Give it a fan.")
