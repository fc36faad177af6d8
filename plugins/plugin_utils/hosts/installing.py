"""Makes a host run one version. An upgrade, a repair and a rollback are all that. The task becomes root."""

from __future__ import annotations

import posixpath
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...module_utils.errors import FleetError
from ...module_utils.files import file_sha256
from ..job_action import JobAction
from ..planning.model import Install
from ..planning.steps import pip_command
from ..records import Data, to_data
from ..rollouts.model import Goal, Version, timestamp
from ..rollouts.supply import with_its_version
from ..store import first_format, lock, store
from ..store.versions import version_in
from . import collecting, receiving, transfers, uploads
from .installs import MODULE


class Installer:
    def __init__(self, action: JobAction, install: Install, goal: Goal, lock_file: Path | None) -> None:
        self._action, self._install, self._goal, self._lock_file = action, install, goal, lock_file
        self._has_a_recipe = bool(install.smoke_test)
        self._entry = Path(goal.entry).expanduser() if goal.entry else None
        self._manifest = store.read_manifest(self._entry) if self._entry else None
        self._version, self._passed = goal.gives or Version(goal.version), {}
        if self._manifest and self._entry:
            stored = version_in(self._manifest, install.python)
            self._version = replace(stored, name=goal.version or stored.name)
            self._passed = store.last_passed(self._entry) if goal.is_former else {}
        elif not (goal.version or install.root):
            raise FleetError(f"There is no stored result {self._entry} on the controller.")
        self._goal = with_its_version(goal, self._version)
        if self._passed:
            cuda = install.cuda if self._passed["uses_cuda"] else {}
            self._install = replace(
                install, smoke_test=self._passed["smoke_test"], python=self._passed["python"], cuda=cuda
            )

    def receive(self) -> Data:
        """Leaves the host with a whole prefix, except in check mode."""
        action, install, manifest = self._action, self._install, self._manifest
        receive = partial(self._call, "receive", python=install.python, libraries=manifest and manifest["libraries"])
        if install.root:
            return receive(root=install.root, artifacts=install.artifacts)
        copy = receive()
        if action._task.check_mode:
            return copy
        uploads.sweep_host(action, [dest := posixpath.dirname(copy["prefix"])])
        if manifest and self._entry:
            self._mention_doubt(manifest)
            if not copy["present"] or copy["lacks_archives"]:
                python = (
                    copy["python"]
                    or install.python
                    or "python3" * (self._goal.is_former and "python" in manifest["recipe"])
                )
                receive = partial(receive, python=python)
                copy = receiving.deliver(action, self._entry, manifest, self._version, dest, receive)
        if not copy["present"]:
            cause = f"{copy['damage'][0]} is missing, damaged or changed, and the store has no {self._version.name}."
            raise FleetError(cause, "Run the same command again, which looks for it on the other hosts.")
        if self._goal.gives and self._entry and not manifest:
            self._refill(copy["prefix"], self._entry)
        return copy

    def activate(self, copy: Data, awaits_tasks: bool) -> Data:
        action, install, goal = self._action, self._install, self._goal
        wheels = self._install_wheels(copy) if copy["for_pip"] or (install.root and copy["wheels"]) else {}
        if wheels.get("failed"):
            return wheels
        # Without a recipe, nothing tells which variables and files its test needs.
        is_taken_as_passed = goal.is_former and not self._has_a_recipe and copy["has_passed"]
        test = self._call(
            "activate",
            version=posixpath.basename(copy["prefix"]),
            smoke_test="" if is_taken_as_passed else install.smoke_test,
            is_former=goal.is_former,
            prefers_own_test=goal.is_former and not (self._passed or is_taken_as_passed),
            environment={**install.environment, **self._send_test_files()},
            secrets=list(install.secrets),
            awaits_tasks=awaits_tasks,
        )
        if self._entry and goal.course and not action._task.check_mode:
            store.note_passed(self._entry, test["passed"])
        return {**test, "changed": test["changed"] or bool(wheels.get("changed"))}

    def _call(self, step: str, **options: object) -> Data:
        install, goal = self._install, self._goal
        folders = str(install.environment.get("LD_LIBRARY_PATH") or "").split(":")
        usual = {
            "dest": install.dest,
            "version": goal.version,
            "course": to_data(goal.course or {}),
            "cuda": install.cuda,
        }
        usual.update(now=timestamp(time.time()), search_path=list(filter(None, folders)))
        return self._action.call(MODULE, step=step, **{**usual, **options})

    def _refill(self, prefix: str, entry: Path) -> None:
        entries = lock.entries_for(lock.read_lock(self._lock_file), self._install.name, self._version.key)
        locked = next((one for one in entries if version_in(one, self._install.python).name == self._version.name), {})
        try:
            collecting.store_prefix(self._action, prefix, self._version, locked, entry)
        except FleetError as error:
            # This host has what it needs. One that has not will say so.
            self._call("list", dest=posixpath.dirname(self._install.dest), thorough=True)
            self._action.warn(f"The store was not refilled with {self._version.name}: {error.as_result()['msg']}")

    def _mention_doubt(self, manifest: Data) -> None:
        if doubt := first_format.doubt(manifest):
            self._action.warn(
                f"{self._entry} was stored by an earlier release, which may have left out matches of {doubt}. "
                "Give the recipe a `version` and run build.yml to have all of them."
            )

    def _install_wheels(self, copy: Data) -> Data:
        """A stored result's job is in its prefix, so that trying another version never remakes its environment."""
        install, prefix, names = self._install, copy["prefix"], copy["names"]
        packages = [*copy["wheels"], *install.python_packages]
        command = pip_command(copy["python"], f"{prefix}/{names['venv']}", packages, offline=not install.root)
        command["environment"].update(install.pip_environment)
        if copy["for_pip"] and not set(command["creates"]).intersection(copy["for_pip"]):
            # The job would take itself for done.
            command.update(creates=[], inputs=None, environment={**command["environment"], "EDGEBUILD_REPAIRS": "yes"})
        state_dir = install.state_dir if install.root else f"{prefix}/{names['.install']}"
        return JobAction.perform(self._action, {**command, "state_dir": state_dir}, self._action._task_vars)

    def _send_test_files(self) -> dict[str, str]:
        """A folder for each variable, since two files may have one name."""
        action, paths = self._action, {}
        for variable, given in self._install.test_files.items():
            local = Path(action._find_needle("files", given))
            paths[variable] = action._remote_expand_user(f"{self._install.dest}/test-files/{variable}/{local.name}")
            if not action._task.check_mode and transfers.checksum_at(action, paths[variable]) != file_sha256(
                str(local)
            ):
                transfers.send(action, local, paths[variable], "0644")
        return paths
