"""Installs a result, tests it, and makes it the current one. The task becomes root, which only packages use."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from pathlib import Path

from ..plugin_utils import values
from ..plugin_utils.downloads.sources import redact
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.hosts.installing import Installer
from ..plugin_utils.hosts.packages import provide_packages
from ..plugin_utils.job_action import JobAction
from ..plugin_utils.planning.model import Install, Needs
from ..plugin_utils.records import Data, from_data
from ..plugin_utils.rollouts.model import Goal


class ActionModule(JobAction):
    MODULE = "edgebuild.fleet.governed_command"

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        install, needs = from_data(Install, arguments["install"]), from_data(Needs, arguments["needs"])
        goal, lock = from_data(Goal, arguments["goal"]), arguments["lock"]
        if self._task.check_mode and goal.course:
            return {"changed": goal.is_due}
        wanted = [] if goal.is_former else values.words(arguments["install"]["packages"], "artifacts_system_packages")
        installer = Installer(self, install, goal, Path(lock) if lock else None)
        with acting_as(self, needs.user):
            copy = installer.receive()
        packages = provide_packages(self, replace(needs.packages, names=(*copy.get("packages", ()), *wanted)))
        if packages.get("failed") or (self._task.check_mode and copy["changed"]):
            return {**packages, "changed": copy["changed"]}
        with acting_as(self, needs.user):
            test = installer.activate(copy, "after_install" in needs.tasks)
        if test.get("failed"):
            return test
        version = posixpath.basename(copy["prefix"])
        entry = {name: test[name] for name in ("libraries", "usage", "moved", "previous")}
        entry.update(name=install.name, version=version, prefix=copy["prefix"], smoke_test=test["output"])
        done = f"had {test['previous'] or 'none'}" if test["moved"] and test["previous"] != version else ""
        outcome = {
            "smoke_test": [redact(line) for line in test["output"]],
            "usage": [test["usage"]],
            "untested": [install.name] * (not test["is_tested"]),
            "installed": {install.name: version},
            "done": {install.name: done or "repaired" * (copy["changed"] or test["moved"])},
        }
        installed = {**task_vars["ansible_facts"].get("artifacts_installed", {}), install.name: entry}
        return {
            "changed": any(part.get("changed") for part in (copy, packages, test)),
            "turn": arguments["turn"],
            "installed": entry,
            "outcome": outcome,
            "ansible_facts": {"artifacts_installed": installed},
        }
