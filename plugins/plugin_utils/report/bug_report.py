"""A run as a text that its owner can paste into a public bug report. Pure."""

from __future__ import annotations

from collections.abc import Mapping

from ...module_utils.sizes import format_size
from ..records import Data, Problem
from . import terminal, views
from .anonymity import anonymous
from .outcome import Outcome, Run

_ABOUT_FOLDERS = ("  Source: /", "  Install into ")
_VERSIONS = {"l4t": "L4T", "cuda": "CUDA", "cudnn": "cuDNN", "gcc": "gcc", "glibc": "glibc"}


def bug_report(run: Run, versions: str, private: Mapping[str, str]) -> str:
    """Hosts that say the same are told once. `private` maps what must not appear to its stand-in."""
    labels = {name: f"board-{number}" for number, name in enumerate(run.hosts, 1)}
    alike: dict[str, list[str]] = {}
    for name, host in run.hosts.items():
        if host.jobs or any(one.kind not in views.OF_OTHERS for one in host.failures):
            story = anonymous("\n".join(_story(host)), {**private, **labels})
            alike.setdefault("\n".join([*_board(host.board), story]), []).append(labels[name])
    blocks = [f"== {', '.join(names)}\n{text}" for text, names in alike.items()]
    return terminal.printable("\n\n".join([f"{run.playbook}.yml of {versions}", *blocks])) + "\n"


def _board(board: Data) -> list[str]:
    if not board:
        return []
    system = "{id} {version}".format(**board["distribution"]).title()
    parts = [board["model"] or "Linux", board["architecture"], f"{board['cores']} cores"]
    parts += [f"{format_size(board['memory_mb'])} RAM", f"{format_size(board['swap_mb'])} swap"]
    parts += [f"compute capability {board['compute_capability']}"] * bool(board["compute_capability"])
    versions = [f"{label} {board[name]}" for name, label in _VERSIONS.items() if board[name]]
    return [f"Board: {', '.join(parts)}", f"System: {', '.join([system, *versions])}"]


def _story(host: Outcome) -> list[str]:
    lines = [line for line in host.recipes if not line.startswith(_ABOUT_FOLDERS)]
    for job in host.jobs:
        lines += [f"Rehearsal of {job['name'].removesuffix('-build')}:", *(f"  {one}" for one in views.findings(job))]
        lines += [f"Failed step: {job['step']}"] if job.get("step") else []
    for failure in dict.fromkeys(host.failures):
        lines += _failure(failure)
    for job in host.jobs:
        lines += ["The log's end:", *(f"  {line}" for line in job["excerpt"])] if job.get("excerpt") else []
    return lines


def _failure(problem: Problem) -> list[str]:
    kind = f" ({problem.kind})" * (problem.kind != "unknown")
    remedy = [f"  Remedy: {problem.remedy}"] * bool(problem.remedy)
    return [f"Failure{kind}: {problem.cause}", *(f"    {line}" for line in problem.evidence), *remedy]
