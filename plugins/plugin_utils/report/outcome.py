"""What became of each host. A task's result adds to it under the key `outcome`, or `outcomes` for several. Pure."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...module_utils.diagnosis.engine import diagnose
from ..downloads.sources import redact
from ..records import Data, Problem

BOARD_FACTS = (
    *("model", "architecture", "cores", "memory_mb", "swap_mb", "compute_capability"),
    *("distribution", "l4t", "cuda", "cudnn", "gcc", "glibc"),
)
_LAST_LINES = 8
_UNREACHABLE = (
    ("permission denied", "Check ansible_user. For a board that has only a password, run enroll.yml --ask-pass first."),
    ("identification has changed", "If the board was reflashed, forget its old key with `ssh-keygen -R ADDRESS`."),
    ("host key|no matching", "Run enroll.yml, which records a new host's key and copes with an old server."),
    ("resolve hostname", "Correct the host's name or its ansible_host in the inventory."),
    ("", "Check its power, its network and ansible_host. A running build goes on, and the same command joins it."),
)


@dataclass(frozen=True)
class Outcome:
    name: str = ""
    board: Data = field(default_factory=dict)
    groups: tuple[str, ...] = ()
    # What the plan says of its recipes.
    recipes: tuple[str, ...] = ()
    # build, help, stop, or start for a job that the run has not waited for.
    duty: str = ""
    # The next three go by recipe: the version that it runs; the one that it is to get, if any; and what was done.
    installed: dict[str, str] = field(default_factory=dict)
    planned: dict[str, str] = field(default_factory=dict)
    done: dict[str, str] = field(default_factory=dict)
    # The recipes that a rollback holds.
    held: tuple[str, ...] = ()
    # Those that were installed without a smoke test.
    untested: tuple[str, ...] = ()
    # Whether it was stopped through no fault of its own, before anything was changed.
    is_passed_over: bool = False
    # What status.yml says in the table, and below it.
    remarks: tuple[str, ...] = ()
    account: tuple[str, ...] = ()
    smoke_test: tuple[str, ...] = ()
    usage: tuple[str, ...] = ()
    jobs: tuple[Data, ...] = ()
    failures: tuple[Problem, ...] = ()
    # ok, failed or unreachable, once the run has ended.
    outcome: str = ""
    # updated, unchanged, not reached or failed, once a run that installs has ended.
    state: str = ""

    def followed_by(self, news: Outcome) -> Outcome:
        """A job's later run takes the place of the earlier."""
        renewed = {job["name"] for job in news.jobs}
        known = replace(self, jobs=tuple(job for job in self.jobs if job["name"] not in renewed))
        return Outcome(**{name: _joined(getattr(known, name), value) for name, value in vars(news).items()})


@dataclass
class Run:
    playbook: str
    started_at: str
    check: bool = False
    seconds: int = 0
    hosts: dict[str, Outcome] = field(default_factory=dict)
    # The manifest of each group whose result is stored.
    results: dict[str, Data] = field(default_factory=dict)

    def note(self, host: str, news: Outcome) -> None:
        self.hosts[host] = self.hosts.get(host, Outcome(host)).followed_by(news)


def problem_in(result: Mapping[str, Any]) -> Problem:
    """Of any failed task."""
    result = next((item for item in result.get("results", []) if item.get("failed") or item.get("unreachable")), result)
    message = result.get("cause") or result.get("msg") or result.get("censored") or "A task failed."
    lines = redact("\n".join(map(str, message)) if isinstance(message, list) else str(message)).strip().splitlines()
    if result.get("unreachable"):
        remedy = next(remedy for words, remedy in _UNREACHABLE if re.search(words, " ".join(lines).lower()))
        return Problem("The host cannot be reached.", remedy, "unreachable", tuple(lines[-_LAST_LINES:]))
    # Of a module that is not the collection's, or of a crash, there is only the output.
    streams = ("stdout", "stderr", "module_stdout", "module_stderr")
    output = redact("\n".join(str(result.get(stream) or "") for stream in streams))
    diagnosis, log = result.get("diagnosis") or diagnose([*lines, output]), result.get("log", "")
    evidence = [line.removeprefix("  ") for line in lines[1:]] or output.strip().splitlines()[-_LAST_LINES:]
    remedy = result.get("remedy") or (diagnosis["remedy"] if diagnosis["kind"] != "unknown" else "")
    return Problem(lines[0], remedy.removesuffix(f"\nThe whole log is {log}"), diagnosis["kind"], tuple(evidence), log)


def _joined(old: Any, new: Any) -> Any:
    return {**old, **new} if isinstance(new, dict) else old + new if isinstance(new, tuple) else new or old
