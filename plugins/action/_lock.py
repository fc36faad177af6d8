"""Writes what the hosts have got into the lock file. It runs once, at the end."""

from __future__ import annotations

from pathlib import Path

from ..plugin_utils.action import FleetAction
from ..plugin_utils.planning.groups import Plan
from ..plugin_utils.records import Data, from_data
from ..plugin_utils.store import lock, store


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        plan = from_data(Plan, arguments["plan"])
        if not plan.lock or "install" not in plan.stages:
            return {"changed": False}
        path, stored = Path(plan.lock), {group.name: store.read_manifest(Path(group.entry)) for group in plan.groups}
        waiting = {member.host for group in plan.groups if not stored[group.name] for member in group.members}
        done = set(task_vars["ansible_play_hosts"]) - waiting
        hosts = {group.name: [one.host for one in group.members if one.host in done] for group in plan.groups}
        results = [(name, manifest, hosts[name]) for name, manifest in stored.items() if manifest and hosts[name]]
        new = lock.updated(lock.read_lock(path), results)
        changed = not lock.is_written(path, new)
        if changed and not self._task.check_mode:
            lock.write_lock(path, new)
        return {"changed": changed}
