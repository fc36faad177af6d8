"""The end of a run in the terminal. Pure."""

from __future__ import annotations

import re

from ..planning.wording import some_of
from ..records import Problem
from . import views
from .outcome import Run

# A log must not be able to move the cursor or set the window's title.
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LASTING = ("warning", "estimate")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def table(run: Run) -> str:
    rows = [views.HEADINGS, *views.rows(run)]
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return printable("\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True)))


def results(run: Run) -> str:
    """What the hosts have, what the smoke tests printed and how to use it; once for all hosts that are alike."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for host in (host for host in run.hosts.values() if host.usage and host.outcome == "ok"):
        lines = (
            "Installed on" if host.untested else "Tested on",
            *host.smoke_test,
            *(f"Use it with: {command}" for command in host.usage),
        )
        alike.setdefault(lines, []).append(host.name)
    for host in (host for host in run.hosts.values() if host.account):
        alike.setdefault(("On", *host.account), []).append(host.name)
    for host, job in ((one, job) for one in run.hosts.values() for job in one.jobs):
        is_running = run.playbook == "status" and job["outcome"] == "running"
        told = views.findings(job) if run.playbook == "rehearse" else views.findings(job, _LASTING) * is_running
        if told:
            alike.setdefault((f"Rehearsal of {job['name'].removesuffix('-build')} on", *told), []).append(host.name)
    blocks = ["\n  ".join([f"{title} {some_of(hosts)}:", *lines]) for (title, *lines), hosts in alike.items()]
    return printable("\n".join(blocks))


def failure(hosts: list[str], found: Problem) -> str:
    lines = [f"{some_of(hosts)}: {found.cause}", *(f"    {line}" for line in found.evidence)]
    lines += [f"  Remedy: {found.remedy}"] if found.remedy else []
    lines += [f"  Log: {found.log}" + " on the host" * found.log.startswith("/")] if found.log else []
    return printable("\n".join(lines))
