"""The ways to build one workspace. Each starts from nothing: no server, no outputs, no cache."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lab import bazels

from plugins.module_utils.governor import journal
from plugins.module_utils.governor.state_dir import StateDir

from .referee import Measurement, Referee

COLLECTIONS = Path(__file__).parent.parent / "collections"
_MODULES = "ansible_collections.edgebuild.fleet.plugins.modules"
# As in TensorFlow's own .bazelrc.
FLAGS = ["--spawn_strategy=standalone", "--genrule_strategy=standalone"]
# What the JVM would choose on a 4 GB board. On a large machine it would take more, and so handicap plain Bazel.
_BOARD_JVM = ["--host_jvm_args=-Xms64m", "--host_jvm_args=-Xmx1g"]
_GATE = 'until read -r free < "{file}" && [ "$free" -ge {free_mb} ]; do sleep 0.2; done; exec "$@"'


@dataclass(frozen=True)
class Course:
    """What is built, and under which limit."""

    write_workspace: Callable[[Path], None]
    limit_mb: int | None
    # The meter's own work on thousands of short processes would be most of what is measured.
    is_metered: bool = True


class Attempt:
    def __init__(self, folder: Path, course: Course) -> None:
        self._folder, self._limit_mb = folder, course.limit_mb
        self._workspace, self.state = folder / "workspace", StateDir(str(folder / "state"))
        shutil.rmtree(folder, ignore_errors=True)
        course.write_workspace(self._workspace)
        self._settle()
        self._referee = Referee(folder, course.limit_mb or float("inf"), course.is_metered)

    def fixed(self, jobs: int) -> Measurement:
        return self._conclude(self._pass(self._plain(jobs)))

    def careful(self, cores: int) -> Measurement:
        return self._conclude(self._pass(self._keep_going(cores)) or self._pass(self._plain(1)))

    def governed(self, profile: str = "") -> Measurement:
        """Runs the module as Ansible does on a board."""
        Path(self.state.path).mkdir()
        if profile:
            Path(self.state.profile).write_text(profile)
        module, task = self._task()
        arguments = self._folder / "task.json"
        task.update(state_dir=self.state.path, memory_limit=self._limit_mb)
        arguments.write_text(json.dumps({"ANSIBLE_MODULE_ARGS": task}))
        exit_code = self._referee.run([sys.executable, "-m", f"{_MODULES}.{module}", str(arguments)], COLLECTIONS)
        self._referee.measurement.passes = len((journal.read(self.state.journal) or {})["passes"]) or 1
        return self._conclude(exit_code == 0)

    def _pass(self, argv: list[str]) -> bool:
        self._referee.measurement.passes += 1
        return self._referee.run(argv, self._workspace) == 0

    def _conclude(self, finished: bool) -> Measurement:
        self._settle()
        self._referee.measurement.finished = finished
        return self._referee.measurement

    def _plain(self, jobs: int) -> list[str]:
        raise NotImplementedError

    def _keep_going(self, cores: int) -> list[str]:
        raise NotImplementedError

    def _task(self) -> tuple[str, dict[str, Any]]:
        raise NotImplementedError

    def _settle(self) -> None:
        """Before and after the measurement."""


class Bazel(Attempt):
    @property
    def _startup_flags(self) -> list[str]:
        return [f"--output_user_root={self._folder.parent}/bazel", f"--output_base={self._folder}/output"]

    def _command(self, *words: str) -> list[str]:
        return [str(bazels.official()), *self._startup_flags, *_BOARD_JVM, *words]

    def _plain(self, jobs: int) -> list[str]:
        return self._command("build", *FLAGS, f"--jobs={jobs}", "//...")

    def _keep_going(self, cores: int) -> list[str]:
        return [*self._plain(cores), "--keep_going"]

    def _task(self) -> tuple[str, dict[str, Any]]:
        where = {"workspace": str(self._workspace), "bazel": str(bazels.official())}
        return "bazel_build", {**where, "targets": ["//..."], "flags": FLAGS, "startup_flags": self._startup_flags}

    def _settle(self) -> None:
        """Also unpacks Bazel, which only the first contender would otherwise pay for."""
        subprocess.run(self._command("shutdown"), cwd=self._workspace, capture_output=True, check=True)


class Ninja(Attempt):
    def gated(self, cores: int, free_mb: int) -> Measurement:
        """Each compile starts only when that much memory is free."""
        (self._folder / "gate").write_text(_GATE.format(file=self._referee.free_file, free_mb=free_mb))
        return self._conclude(self._pass(["env", f"GATE=sh {self._folder}/gate", *self._plain(cores)]))

    def _plain(self, jobs: int) -> list[str]:
        return ["ninja", f"-j{jobs}"]

    def _keep_going(self, cores: int) -> list[str]:
        """With Ninja's own number of jobs, as people type it."""
        return ["ninja", "-k", "0"]

    def _task(self) -> tuple[str, dict[str, Any]]:
        return "governed_command", {"argv": ["ninja"], "chdir": str(self._workspace)}


class CMake(Attempt):
    """In a tree that is already configured."""

    def _plain(self, jobs: int) -> list[str]:
        return ["cmake", "--build", ".", f"-j{jobs}"]

    def _task(self) -> tuple[str, dict[str, Any]]:
        return "governed_command", {"argv": ["cmake", "--build", "."], "chdir": str(self._workspace)}
