"""Installs a result, tests it, and makes it the current one. The task becomes root, which only packages use."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from pathlib import Path

from ..module_utils.files import file_sha256
from ..plugin_utils import values
from ..plugin_utils.downloads.sources import redact
from ..plugin_utils.hosts import receiving, transfers
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.hosts.packages import provide_packages
from ..plugin_utils.job_action import JobAction
from ..plugin_utils.planning.model import Install, Needs
from ..plugin_utils.planning.steps import pip_command
from ..plugin_utils.records import Data, from_data


class ActionModule(JobAction):
    MODULE = "edgebuild.fleet.governed_command"

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        install, needs = from_data(Install, arguments["install"]), from_data(Needs, arguments["needs"])
        wanted = values.words(arguments["install"]["packages"], "artifacts_system_packages")
        with acting_as(self, needs.user):
            copy = receiving.receive(self, install, Path(arguments["entry"]).expanduser())
        packages = provide_packages(self, replace(needs.packages, names=(*copy.get("packages", ()), *wanted)))
        if packages.get("failed") or (self._task.check_mode and copy["changed"]):
            return {**packages, "changed": copy["changed"]}
        with acting_as(self, needs.user):
            result = self._activate(install, copy)
        return {**result, "changed": any(part.get("changed") for part in (copy, packages, result))}

    def _activate(self, install: Install, copy: Data) -> Data:
        wheels = self._install_wheels(install, copy) if copy["wheels"] else {}
        if wheels.get("failed"):
            return wheels
        environment = {**install.environment, **self._send_test_files(install)}
        if install.cuda:
            paths = (f"{copy['prefix']}/{copy['names']['cuda']}", environment.get("LD_LIBRARY_PATH"))
            environment["LD_LIBRARY_PATH"] = ":".join(filter(None, paths))
        options = {"prefix": copy["prefix"], "names": copy["names"], "smoke_test": install.smoke_test}
        test = self.call(receiving.MODULE, **options, environment=environment)
        entry = {**{name: copy[name] for name in ("prefix", "libraries", "usage")}, "smoke_test": test["output"]}
        outcome = {"smoke_test": [redact(line) for line in test["output"]], "usage": [copy["usage"]]}
        installed = {**self._task_vars["ansible_facts"].get("artifacts_installed", {}), install.name: entry}
        return {
            "changed": test["changed"] or bool(wheels.get("changed")),
            "installed": entry,
            "outcome": {**outcome, "installed": {install.name: posixpath.basename(copy["prefix"])}},
            "ansible_facts": {"artifacts_installed": installed},
        }

    def _install_wheels(self, install: Install, copy: Data) -> Data:
        """A stored result's job is in its prefix, so that trying another version never remakes its environment."""
        prefix, names, packages = copy["prefix"], copy["names"], [*copy["wheels"], *install.python_packages]
        command = pip_command(install.python, f"{prefix}/{names['venv']}", packages, offline=not install.root)
        command["environment"].update(install.pip_environment)
        state_dir = install.state_dir if install.root else f"{prefix}/{names['.install']}"
        return super().perform({**command, "state_dir": state_dir}, self._task_vars)

    def _send_test_files(self, install: Install) -> dict[str, str]:
        """A folder for each variable, since two files may have one name."""
        paths = {}
        for variable, given in install.test_files.items():
            local = Path(self._find_needle("files", given))
            paths[variable] = self._remote_expand_user(f"{install.dest}/test-files/{variable}/{local.name}")
            if not self._task.check_mode and transfers.checksum_at(self, paths[variable]) != file_sha256(str(local)):
                transfers.send(self, local, paths[variable], "0644")
        return paths
