"""Gives each host its order for the next turn, after waiting for a builder where there is no other. It runs once."""

from __future__ import annotations

import secrets

from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.connections import action_on
from ..plugin_utils.hosts.machines import reach
from ..plugin_utils.hosts.watching import Watch, wait_for_any
from ..plugin_utils.planning.groups import Plan
from ..plugin_utils.planning.model import HostPlan
from ..plugin_utils.planning.schedule import TASKS, Order, Progress, Schedule, Setback
from ..plugin_utils.records import Data, Problem, from_data, to_data
from ..plugin_utils.report import terminal
from ..plugin_utils.store.memory import addresses
from ..plugin_utils.store.recording import record

# As many as ten_turns.yml has.
_LONG_STRIDE = 10


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        plan, last = from_data(Plan, arguments["plan"]), arguments["last"]
        # An earlier playbook of the same run may have left its last turn behind.
        last = last if last.get("run") == arguments["run"] else {}
        progress = from_data(Progress, last.get("progress", {}))
        schedule = Schedule(plan, progress, task_vars["ansible_play_hosts"])
        results = {host: task_vars["hostvars"][host].get("__stages_setback", {}) for host in progress.orders}
        failed = {host: one["setback"] for host, one in results.items() if one.get("turn") == last["turn"]}
        setbacks = {host: from_data(Setback, setback) for host, setback in failed.items() if setback}
        has_installed = any(order.duty == "install" for order in progress.orders.values())
        schedule.note({**self._lost_to_their_tasks(progress, last), **setbacks})
        # Now, since no host may be left for the run's last task.
        changed = has_installed and not plan.check and record(plan, progress.installed, self._addresses(plan))
        orders = schedule.next_orders()
        if not orders and progress.building:
            ended, lost = wait_for_any([self._watch(plan, progress, host) for host in progress.building], plan.waits)
            orders = schedule.next_orders(ended, lost)
        outcomes = schedule.outcomes()
        if not (plan.waits or orders):
            schedule.park()
        queued = max(last.get("queued", 0) - 1, 0)
        left = 0 if queued else schedule.turns_left(2 * _LONG_STRIDE)
        stride = _LONG_STRIDE if left == 2 * _LONG_STRIDE else min(left, 1)
        then = ["refuse"] * any(order.duty == "fail" for order in orders.values())
        then += {0: [], 1: ["turn"], _LONG_STRIDE: ["ten_turns"]}[stride]
        self._tell(orders)
        return {
            "changed": False,
            "has_changed_lock": changed or last.get("has_changed_lock", False),
            "turn": secrets.token_hex(8),
            "run": arguments["run"],
            "progress": to_data(progress),
            "includes": _includes(orders),
            "queued": queued + stride,
            "then": then,
            "outcomes": to_data(outcomes),
        }

    def _lost_to_their_tasks(self, progress: Progress, last: Data) -> dict[str, Setback]:
        """A host that is lost once it has moved may have been cut off by the new version, so nobody follows it."""
        gone = set(progress.orders).difference(self._task_vars["ansible_play_hosts"])
        tested = {host: self._task_vars["hostvars"][host].get("__stages_tested", {}) for host in gone}
        moved = [host for host, one in tested.items() if one.get("turn") == last["turn"] and one["installed"]["moved"]]
        return dict.fromkeys(moved, Setback(Problem("The host was lost after its install.")))

    def _addresses(self, plan: Plan) -> dict[str, str]:
        return addresses(self._task_vars["hostvars"], [one.host for group in plan.groups for one in group.members])

    def _watch(self, plan: Plan, progress: Progress, host: str) -> Watch:
        variables = self._task_vars["hostvars"][host]
        member = plan.group(progress.building[host]).member(host)
        machine = progress.machines.get(progress.building[host], "")
        build = from_data(HostPlan, variables["__stages_host"]["plan"]).build(member.position, machine)
        python, state_dir = variables["__stages_survey"]["survey"]["python"], build.job.state_dir if build.job else ""
        if build.job and (copy := build.job.copy):
            there = reach(self, copy.machine)
            patience_s = values.reconnect_seconds(there.variable("build_reconnect_timeout"))
            return Watch(host, there, copy.machine.python, state_dir, patience_s, machine=machine)
        patience_s = values.reconnect_seconds(variables.get("build_reconnect_timeout"))
        return Watch(host, action_on(self, host, variables, build.job_needs.user), python, state_dir, patience_s)

    def _tell(self, orders: dict[str, Order]) -> None:
        problems = {order.problem for order in orders.values() if order.problem and order.problem.kind == "preflight"}
        for problem in problems:
            hosts = [host for host, order in orders.items() if order.problem == problem]
            self.say(terminal.failure(hosts, problem), is_failure=True)


def _includes(orders: dict[str, Order]) -> dict[str, list[dict[str, str]]]:
    """Hosts with one duty get one list: Ansible would run the files in the order in which any host first names them."""
    needed = {(order.duty, task) for order in orders.values() for task in order.tasks}
    return {
        host: [{"duty": order.duty, "file": task} for task in TASKS if (order.duty, task) in needed]
        for host, order in orders.items()
    }
