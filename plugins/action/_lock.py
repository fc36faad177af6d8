"""Writes what the hosts have got into the lock file. It runs once, at the end."""

from __future__ import annotations

from ..plugin_utils.action import FleetAction
from ..plugin_utils.planning.groups import Plan
from ..plugin_utils.planning.schedule import Progress, Schedule
from ..plugin_utils.records import Data, from_data
from ..plugin_utils.store.memory import addresses
from ..plugin_utils.store.recording import record


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        plan, last, active = from_data(Plan, arguments["plan"]), arguments["last"], task_vars["ansible_play_hosts"]
        if plan.check or "install" not in plan.stages:
            return {"changed": plan.changes_lock and "install" in plan.stages}
        progress = from_data(Progress, last["progress"])
        Schedule(plan, progress, active).note({})
        done = {group.name: progress.installed.get(group.name, []) for group in plan.groups}
        for group in (group for group in plan.groups if group.name in progress.stored):
            done[group.name] += [one.host for one in group.members if not one.install_tasks and one.host in active]
        changed = record(plan, done, addresses(task_vars["hostvars"], active))
        return {"changed": changed or last["has_changed_lock"]}
