"""What a run did on each host, put together from its tasks' results. Pure."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...module_utils.diagnosis.engine import diagnose
from ..downloads.sources import redact

Result = Mapping[str, Any]

_BOARD = ("model", "architecture", "cores", "memory_mb", "l4t", "cuda", "glibc")
_LAST_LINES = 8
_GROUP_FAILED = "Stop a host whose group has no result"
_RETELLING_TASKS = (_GROUP_FAILED, "End a check here")
_BUILDER_FAILED = re.compile(r"\S+ failed to (prepare|build) ")
_LOG_LINE = re.compile(r"\s*The whole log is .*")
_UNREACHABLE = (
    ("permission denied", "Check ansible_user. For a board that has only a password, run enroll.yml --ask-pass first."),
    ("identification has changed", "If the board was reflashed, forget its old key with `ssh-keygen -R ADDRESS`."),
    ("host key|no matching", "Run enroll.yml, which records a new host's key and copes with an old server."),
    ("resolve hostname", "Correct the host's name or its ansible_host in the inventory."),
    ("", "Check its power, its network and ansible_host. A running build goes on, and the same command joins it."),
)


@dataclass(frozen=True)
class Failure:
    task: str
    cause: str
    evidence: tuple[str, ...] = ()
    remedy: str = ""
    kind: str = "unknown"
    log: str = ""


@dataclass
class Host:
    name: str
    board: dict[str, Any] = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)
    duty: str = ""
    installed: dict[str, str] = field(default_factory=dict)
    smoke_test: list[str] = field(default_factory=list)
    usage: list[str] = field(default_factory=list)
    jobs: list[dict[str, Any]] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    outcome: str = "ok"


@dataclass
class Run:
    playbook: str
    started_at: str
    check: bool = False
    seconds: int = 0
    hosts: dict[str, Host] = field(default_factory=dict)
    # The manifest of each group whose result is stored.
    results: dict[str, dict[str, Any]] = field(default_factory=dict)

    def host(self, name: str) -> Host:
        return self.hosts.setdefault(name, Host(name))

    def note_success(self, name: str, action: str, result: Result) -> None:
        host, facts = self.host(name), result.get("ansible_facts", {})
        if "board" in facts:
            host.board = {key: facts["board"][key] for key in _BOARD}
        if installed := facts.get("artifacts_installed"):
            host.installed = {recipe: one["prefix"].rpartition("/")[2] for recipe, one in installed.items()}
            host.smoke_test = [redact(line) for one in installed.values() for line in one["smoke_test"]]
            host.usage = [one["usage"] for one in installed.values()]
        if action == "_job_status":
            host.jobs = [job for job in host.jobs if job["name"] not in [new["name"] for new in result["jobs"]]]
            host.jobs += result["jobs"]
            host.installed.update(result["installed"])
        if action == "fleet_plan":
            for other, groups in result["groups"].items():
                self.host(other).groups = list(groups)
        if action == "fleet_round":
            for other, duty in result["duties"].items():
                if duty["duty"] in ("build", "help"):
                    self.host(other).duty = duty["duty"]

    def note_failure(self, name: str, task: str, result: Result) -> None:
        # A builder's own failure says more than its group's word of it, which comes later.
        if not (task in _RETELLING_TASKS and self.host(name).failures):
            self.host(name).failures.append(failure_from(task, result))


def failure_from(task: str, result: Result) -> Failure:
    result = next((item for item in result.get("results", []) if item.get("failed") or item.get("unreachable")), result)
    message = result.get("cause") or result.get("msg") or "The task failed."
    lines = redact("\n".join(map(str, message)) if isinstance(message, list) else str(message)).strip().splitlines()
    if result.get("unreachable"):
        remedy = next(remedy for words, remedy in _UNREACHABLE if re.search(words, " ".join(lines).lower()))
        return Failure(task, "The host cannot be reached.", tuple(lines[-_LAST_LINES:]), remedy)
    if lines[0].startswith("1. "):
        return Failure(task, "Preflight found this in the way:", tuple(lines))
    if task == _GROUP_FAILED and (builders := [line for line in lines if _BUILDER_FAILED.match(line)]):
        return Failure(task, builders[0], tuple(builders[1:]), "See the builder's own failure.")
    # Of a module that is not the collection's, or of a crash, there is only the output.
    output = redact(
        "\n".join(str(result.get(key) or "") for key in ("stdout", "stderr", "module_stdout", "module_stderr"))
    )
    diagnosis = result.get("diagnosis") or diagnose([*lines, output])
    evidence = [line.removeprefix("  ") for line in lines[1:]] or output.strip().splitlines()[-_LAST_LINES:]
    guess = diagnosis["remedy"] if diagnosis["kind"] != "unknown" and "evaluated_to" not in result else ""
    remedy = _LOG_LINE.sub("", result.get("remedy") or guess)
    return Failure(task, lines[0], tuple(evidence), remedy, diagnosis["kind"], result.get("log", ""))
