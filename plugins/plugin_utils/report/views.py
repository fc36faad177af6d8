"""What the terminal and the page both say of a run. Pure."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ...module_utils.sizes import format_size
from ..records import Problem
from .outcome import Outcome, Run, problem_in
from .progress import duration, progress_words

HEADINGS = ("Host", "Board", "Group", "State")
INSTALLING = ("build", "install", "rollback")
_GRADES = {"proved": "Proved", "untried": "Not tried", "warning": "Warning", "estimate": "Estimate"}
OF_OTHERS = ("halted", "no_result")


def rows(run: Run) -> list[tuple[str, ...]]:
    return [
        (host.name, board_words(host), ", ".join(host.groups), state_words(run, host)) for host in run.hosts.values()
    ]


def board_words(host: Outcome) -> str:
    board = host.board
    if not board:
        return ""
    return f"{board['model'] or board['architecture']}, {board['cores']} cores, {format_size(board['memory_mb'])}"


def state_of(run: Run, host: Outcome) -> str:
    if run.playbook not in (*INSTALLING, "plan"):
        return ""
    is_blameless = host.is_passed_over or (host.failures and all(one.kind in OF_OTHERS for one in host.failures))
    if host.outcome == "failed" and not is_blameless:
        return "failed"
    if run.check or run.playbook == "plan":
        is_refused = host.outcome != "ok" or host.is_passed_over
        return "not reached" if is_refused else "would change" if any(host.planned.values()) else "unchanged"
    if host.outcome != "ok" or host.is_passed_over or set(host.planned) - set(host.done):
        return "partly updated" if any(host.done.values()) else "not reached"
    return "updated" if any(host.done.values()) else "unchanged"


def state_words(run: Run, host: Outcome) -> str:
    jobs = [job for job in host.jobs if job["outcome"] == "running"] or list(host.jobs[-1:])
    state = state_of(run, host) or host.outcome * (host.outcome == "failed")
    words = [state.replace("failed", "FAILED")] * bool(state) + ["UNREACHABLE"] * (host.outcome == "unreachable")
    words += [_job_words(job) for job in jobs if run.playbook == "status" or job["outcome"] == "built"]
    words += ["was a helper"] * (host.duty == "help")
    words += ["building; the same command collects the result"] * (host.duty == "start")
    words += ["its job was stopped"] * (host.duty == "stop")
    words += [_version_words(run, host, name) for name in {**host.installed, **host.planned}]
    return "; ".join([*words, *dict.fromkeys(host.remarks)]) or ("idle" if run.playbook == "status" else "ok")


def _version_words(run: Run, host: Outcome, name: str) -> str:
    version, planned = host.installed.get(name), host.planned.get(name)
    words = [f"has {name} {version}" if version else f"has no {name}"]
    if planned and (run.check or run.playbook == "plan"):
        words.append("would be repaired" if planned == version else f"would get {planned}")
    is_held = name in host.held and (name in host.done or run.check or run.playbook not in INSTALLING)
    return ", ".join(
        filter(None, [*words, host.done.get(name), "held" * is_held, "untested" * (name in host.untested)])
    )


def findings(job: dict[str, Any], grades: Collection[str] = tuple(_GRADES)) -> list[str]:
    """Of its rehearsal. The problems are among the failures."""
    found = job.get("rehearsal", [])
    return [f"{_GRADES[grade]}: {text}" for grade in _GRADES if grade in grades for own, text in found if own == grade]


def failures(run: Run) -> list[tuple[list[str], Problem]]:
    """Hosts with the same failure share one entry."""
    hosts: dict[Problem, list[str]] = {}
    for host in run.hosts.values():
        found = [*host.failures, *(_failed_job(host) if run.playbook == "status" else [])]
        for failure in dict.fromkeys(found):
            noted = failure if host.outcome != "ok" or run.playbook == "status" else _got_over(failure)
            hosts.setdefault(noted, []).append(host.name)
    return [(names, failure) for failure, names in hosts.items()]


def _got_over(failure: Problem) -> Problem:
    return replace(failure, cause=f"(The run got over this.) {failure.cause}")


def _failed_job(host: Outcome) -> list[Problem]:
    failed = [job for job in host.jobs[-1:] if job["outcome"] == "failed"]
    causes = ["\n".join([job["cause"], *job.get("diagnosis", {}).get("evidence", [])]) for job in failed]
    return [problem_in({**job, "cause": cause}) for job, cause in zip(failed, causes, strict=True)]


def _job_words(job: dict[str, Any]) -> str:
    job = {**job, "name": f"{job['name']} on {job['machine']}"} if job.get("machine") else job
    if job["outcome"] == "running":
        return f"{job['name']}: {progress_words(job['progress']) if job['progress'] else 'starting'}"
    if job["outcome"] == "built":
        took = "was rehearsed in" if job.get("only_rehearses") else "took"
        return f"{job['name']} {took} {duration(job['elapsed_s'])}"
    return f"{job['name']} {'failed' if job['outcome'] == 'failed' else 'was ' + job['outcome']}"
