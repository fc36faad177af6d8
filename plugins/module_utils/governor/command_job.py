"""Any long command, under the same memory watch as a build."""

from __future__ import absolute_import, division, print_function

import os

from ..diagnosis.engine import diagnose
from ..files import expand
from .failures import does_not_fit, failure

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, Iterator, List, Set, Tuple  # noqa: F401

    from .supervisor import Supervisor  # noqa: F401

_LAST_LINES = 8


def run(supervisor, request):
    # type: (Supervisor, Dict[str, Any]) -> Dict[str, Any]
    label = request["label"] or os.path.basename(request["argv"][0])
    before = {pattern: _versions(request["chdir"], pattern) for pattern in request["creates"]}
    supervisor.progress["stage"] = "running"
    supervisor.start(request["argv"], request["chdir"], request["environment"])
    for sample, decision in supervisor.watch():
        # A command has no next pass that could redo an evicted action.
        if decision.hopeless or decision.evict:
            supervisor.kill_everything()
            size_mb = sample.resident_mb + sample.swapped_mb
            raise does_not_fit(label, size_mb, sample, supervisor.limit_mb, "compiler_oom")

    unwritten = [pattern for pattern, old in before.items() if not _versions(request["chdir"], pattern) - old]
    check_exit(supervisor, label)
    if unwritten:
        raise _failure(supervisor, "%s exited with 0 but did not write %s." % (label, ", ".join(sorted(unwritten))))
    return {"changed": True}


def check_exit(supervisor, label):
    # type: (Supervisor, str) -> None
    if supervisor.exit_code:
        raise _failure(supervisor, "%s failed with exit code %d." % (label, supervisor.exit_code))


def _failure(supervisor, cause):
    # type: (Supervisor, str) -> Exception
    last_lines = []  # type: List[str]
    diagnosis = diagnose(_remembering_last(supervisor.log.new_lines(), last_lines))
    # An error of no known kind, such as make's own, mostly has its reason just before it.
    earlier = [line for line in diagnosis["evidence"] if line not in map(str.strip, last_lines)]
    evidence = earlier + last_lines if diagnosis["kind"] == "unknown" else diagnosis["evidence"]
    return failure(cause, dict(diagnosis, evidence=evidence))


def is_up_to_date(request):
    # type: (Dict[str, Any]) -> bool
    """Given that the same request last succeeded."""
    comparable = request["inputs"] is not None or bool(request["creates"])
    return comparable and all(_versions(request["chdir"], pattern) for pattern in request["creates"])


def _versions(directory, pattern):
    # type: (str, str) -> Set[Tuple[str, int, float]]
    stats = {path: os.stat(path) for path in expand(directory, pattern) if os.path.exists(path)}
    return {(path, stat.st_ino, stat.st_ctime) for path, stat in stats.items()}


def _remembering_last(lines, last_lines):
    # type: (Iterable[str], List[str]) -> Iterator[str]
    for line in lines:
        if line.strip():
            last_lines[:] = last_lines[1 - _LAST_LINES :] + [line]
        yield line
