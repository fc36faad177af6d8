"""What the actions around a detached job share."""

from __future__ import annotations

import posixpath
import shlex
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

from ansible import context
from ansible.errors import AnsibleConnectionFailure
from ansible.utils.display import Display

from . import values
from .action import FleetAction
from .hosts import machines, transfers
from .hosts.watching import Watch, wait_for_any
from .inventory.settings import proxy_of
from .planning.key import digest
from .planning.model import Job
from .planning.orders import Share, order_for
from .records import Data, from_data
from .store.store import cache_password

display = Display()
_HELPERS_PORT = 3633


def wait_for_job(action: FleetAction, python: str, state_dir: str, label: str = "job") -> None:
    """On the task's own host. A dropped connection costs nothing."""
    host, patience = action.variable("inventory_hostname"), action.variable("build_reconnect_timeout")
    # A reboot may take it away.
    action._remove_tmp_path(action._connection._shell.tmpdir)
    if lost := wait_for_any([Watch(host, action, python, state_dir, values.reconnect_seconds(patience), label)])[1]:
        raise AnsibleConnectionFailure(lost[host].cause)


class JobAction(FleetAction):
    """Starts a module's job, shows its progress, and has the module tell how it ended."""

    MODULE: ClassVar[str]
    _supports_async = True

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        host, arguments = task_vars["inventory_hostname"], {"proxy": proxy_of(self.variable), **arguments}
        run = partial(self._execute_module, self.MODULE, task_vars=task_vars)
        if arguments.get("state", "built") != "built" or "wait_seconds" in arguments or self._task.async_val:
            return run(arguments, wrap_async=self._task.async_val)
        if (result := run({**arguments, "wait_seconds": 3})).get("running"):
            self._mention_unwatched_hosts(task_vars)
            program = posixpath.basename(str((arguments.get("argv") or ["bazel"])[0]))
            state_dir, label = posixpath.dirname(result["log"]), arguments.get("label") or program
            wait_for_job(self, shlex.quote(result["python"]), state_dir, label)
            result = run({**arguments, "run_id": result["run_id"]})
        _mention_heat(host, result)
        if "diagnosis" in result and "__fleet_run" not in task_vars:
            # Ansible's own report of a failure is one line of JSON. The collection's playbooks end with a summary.
            display.display(f"[{host}] {result['msg']}", color="red")
        return result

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

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        if not self.job.copy:
            return self.carry_out(arguments)
        with machines.visiting(self, self.job.copy.machine) as there:
            return there.carry_out(arguments)

    def carry_out(self, arguments: Data) -> Data:
        """On the host where the job runs."""
        raise NotImplementedError

    def ask(self, state: str, **options: Any) -> Data:
        given, plan = self._task.args.get("share"), self._task.args.get("plan") or {}
        share = from_data(Share, given) if given else None
        address = plan.get("cache_address")
        cache_url = f"http://fleet:{cache_password(Path(plan['store']))}@{address}" if address else ""
        helpers = [self._helper(host, plan) for host in (share.helpers if share else ())]
        order = order_for(self.job, share, proxy_of(self.variable), cache_url, helpers)
        return self.call("edgebuild.fleet._job", job=order, state=state, **options)

    def _helper(self, host: str, plan: Data) -> Data:
        """Only the job's start has the plan, and so the secret that this helper shares with its builder."""
        variables = self._task_vars["hostvars"][host]
        address = values.text(
            variables.get("build_together_address") or variables.get("ansible_host") or host, "address"
        )
        port = values.count(variables.get("build_together_port") or _HELPERS_PORT, "build_together_port")
        has_secret = plan and not self._task.check_mode
        token = digest([cache_password(Path(plan["store"])), self.job.key, host]) if has_secret else ""
        return {"host": host, "address": address, "port": port, "token": token}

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
