"""Any long command, under the same memory watch as a build."""

from __future__ import absolute_import, division, print_function

import os
import re
from itertools import takewhile

from ..diagnosis.engine import diagnose, for_kind
from ..files import expand
from . import journal
from .command_lines import resumes, serially
from .failures import EXIT_KILLED, MOST_FRUITLESS_PASSES, does_not_fit, failure, with_more
from .policy import look_ahead

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, Iterator, List, Set, Tuple  # noqa: F401

    from ..errors import FleetError  # noqa: F401
    from .model import Sample  # noqa: F401
    from .supervisor import Supervisor  # noqa: F401

_LAST_LINES = 8
_FRUITLESS_UNTIL_SERIAL = 2
_NOT_RUN_AGAIN = "Only make, ninja, cmake and meson are run again. Call the tool directly, or give it fewer jobs."
# Ninja's count of finished and of all actions.
_COUNTS = re.compile(r"(?m)^ *\[(\d+)/(\d+)\] ")
_PIPS_PACKAGE = re.compile(r"Failed to build \S|ERROR: Failed building wheel for ")
_NEXT_ACTION = re.compile(r"\[\d+/\d+\] |ninja: ")
# What make and Ninja say of the compiles that were cut short after an error.
_CUT_SHORT = re.compile(r"g?make.*\*\*\* .*(Terminated|Waiting for unfinished jobs.*)$|Terminated$|ninja: .* by user")


def run(supervisor, request):
    # type: (Supervisor, Dict[str, Any]) -> Dict[str, Any]
    label = request["label"] or os.path.basename(request["argv"][0])
    before = {pattern: _versions(request["chdir"], pattern) for pattern in request["creates"]}
    with supervisor.learning():
        _run_passes(supervisor, request, label)

    unwritten = [pattern for pattern, old in before.items() if not _versions(request["chdir"], pattern) - old]
    if supervisor.exit_code:
        killed = ", which means that it was killed" if supervisor.exit_code == EXIT_KILLED else ""
        cause = "%s failed with exit code %d%s." % (label, supervisor.exit_code, killed)
        raise (_each_failure if request.get("tells_each") else _failure)(cause, supervisor.log.new_lines())
    if unwritten:
        cause = "%s exited with 0 but did not write %s." % (label, ", ".join(sorted(unwritten)))
        raise _failure(cause, supervisor.log.new_lines())
    return {"changed": True}


def _run_passes(supervisor, request, label):
    # type: (Supervisor, Dict[str, Any], str) -> None
    """A launcher redoes an evicted compile. Any other action takes a new pass, which only a build tool is given."""
    supervisor.progress["stage"] = "running"
    argv, fruitless, number = request["argv"], 0, 1
    while True:
        # A phony target finishes again in every pass, which is no progress.
        finished_before = len(supervisor.profile.finished_units)
        supervisor.start(argv, request["chdir"], request["environment"])
        _govern(supervisor, label, may_evict=resumes(request["argv"]))
        if not supervisor.evicted:
            if _goes_on_for_a_joiner(supervisor, request, label):
                continue
            return
        fruitless, number = 0 if len(supervisor.profile.finished_units) > finished_before else fruitless + 1, number + 1
        if fruitless >= MOST_FRUITLESS_PASSES:
            raise _cannot_redo(
                supervisor, label, "%d passes in a row finished nothing new. Give it fewer jobs." % fruitless
            )
        reason = "%d action(s) were evicted for lack of memory" % len(supervisor.evicted)
        if fruitless == _FRUITLESS_UNTIL_SERIAL and serially(argv) != argv:
            argv, reason = serially(argv), reason + ", so the rest runs with -j1"
        began_s = supervisor.record("pass", jobs=look_ahead(supervisor.sample()), flags=[], heap_mb=0, reason=reason)
        supervisor.note("pass %d (%s)" % (number, reason))
        supervisor.progress.update(stage="pass %d" % number, pass_began_s=began_s)


def _goes_on_for_a_joiner(supervisor, request, label):
    # type: (Supervisor, Dict[str, Any], str) -> bool
    """A task that joins the run expects a build of the sources as they are then."""
    if supervisor.exit_code or not os.path.exists(supervisor.state.joined):
        return False
    os.remove(supervisor.state.joined)
    if not resumes(request["argv"]):
        journal.warn(supervisor.state.journal, "%s was running already, so it may have missed later edits." % label)
    return resumes(request["argv"])


def _govern(supervisor, label, may_evict):
    # type: (Supervisor, str, bool) -> None
    counted_at = 0.0
    for sample, decision in supervisor.watch():
        if decision.hopeless:
            supervisor.interrupt()
            raise _too_big(supervisor, sample, label)
        if supervisor.evicted and not may_evict:
            supervisor.interrupt()
            raise _cannot_redo(supervisor, label, _NOT_RUN_AGAIN)
        if sample.time >= counted_at + 1:
            counted_at = sample.time
            for done, total in _COUNTS.findall(supervisor.log.tail())[-1:]:
                supervisor.progress.update(done=int(done), total=int(total))
    supervisor.profile.observe([])


def _cannot_redo(supervisor, label, remedy):
    # type: (Supervisor, str, str) -> Exception
    victim = supervisor.evicted[0]
    cause = "%s ran out of memory, and %s was ended at %d MB for it." % (label, victim.unit or "an action", victim.mb)
    return failure(cause, dict(for_kind("compiler_oom", [cause]), remedy=remedy))


def _too_big(supervisor, sample, label):
    # type: (Supervisor, Sample, str) -> Exception
    action = max(sample.actions, key=lambda one: one.mb) if sample.actions else None
    whole_mb = sample.resident_mb + sample.swapped_mb
    if not (action and 2 * action.mb > whole_mb):
        return does_not_fit(label, whole_mb, sample, supervisor.limit_mb, "compiler_oom")
    supervisor.profile.cut_short(action)
    is_link = action.can_redo and not re.search(r"\.(o|obj|lo|s|ptx|cubin|gch|pch)$", action.unit)
    return does_not_fit(
        action.unit, action.mb, sample, supervisor.limit_mb, "linker_oom" if is_link else "compiler_oom"
    )


def _each_failure(cause, log):
    # type: (str, Iterable[str]) -> FleetError
    """Of a Ninja that went on after its first."""
    lines = list(log)
    starts = [at for at, line in enumerate(lines) if line.startswith("FAILED: ")]
    parts = [list(takewhile(lambda line: not _NEXT_ACTION.match(line), lines[at:])) for at in starts]
    # The second line is the command.
    return with_more([_failure("An action failed.", part[:1] + part[2:]) for part in parts] or [_failure(cause, lines)])


def _failure(cause, log):
    # type: (str, Iterable[str]) -> FleetError
    last_lines = []  # type: List[str]
    lines = (line for line in log if not _CUT_SHORT.match(line))
    diagnosis = diagnose(_remembering_last(lines, last_lines))
    # An error of no known kind, such as make's own, mostly has its reason just before it.
    earlier = [line for line in diagnosis["evidence"] if line not in map(str.strip, last_lines)]
    evidence = earlier + last_lines if diagnosis["kind"] == "unknown" else diagnosis["evidence"]
    package = [line for line in map(str.strip, last_lines) if _PIPS_PACKAGE.match(line) and line not in evidence][:1]
    return failure(cause, dict(diagnosis, evidence=package * (diagnosis["kind"] != "unknown") + evidence))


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
