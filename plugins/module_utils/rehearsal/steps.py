"""The rehearsal's own two steps, which do nothing once it has passed with the same inputs."""

from __future__ import absolute_import, division, print_function

import os
import re

from ..engines import ninja
from ..engines.bazel import graph as bazel
from ..errors import FleetError
from ..governor.task import digest_of
from . import estimate, first, headers, later, options, room, small_programs, touched
from .findings import each_of
from .graph import COMPILE
from .picks import Wish
from .products import Products, check_artifacts
from .trial import Trial

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Set  # noqa: F401

    from ..jobs.job import Job, Step  # noqa: F401
    from .graph import Graph  # noqa: F401

_RECORD = "rehearsal"
_READERS = {"bazel": bazel.read, "ninja": ninja.read}  # type: Dict[str, Callable[[Job, Step], Optional[Graph]]]
# Where the rehearsal is all that was asked for, even a small build shows this many compiles.
_LEAST_COMPILES = 4
_MOST_OVERSIZED = 3
_USES_CUDA = re.compile(r"nvcc|-x cuda|\.cu\b|libcud|-lcud")


def try_toolchain(job, step):
    # type: (Job, Step) -> bool
    if not _has_passed(job, step):
        small_programs.try_compiler(job, step)
        if step["cuda"]:
            small_programs.try_cuda(job, step)
    return False


def rehearse(job, step):
    # type: (Job, Step) -> bool
    """Checks all that the earlier steps' failures leave it, and then fails with every problem."""
    findings = job.findings
    if not _has_passed(job, step):
        job.begin(_RECORD)
        try:
            with job.supervisor.learning():
                _check(job, step)
        except FleetError as error:
            findings.fail(step, error)
    findings.conclude()
    if job.record.made_from(_RECORD) != _made_from(job):
        job.finish(_RECORD, _made_from(job))
    return False


def _check(job, step):
    # type: (Job, Step) -> None
    findings, supervisor = job.findings, job.supervisor
    trial, before = Trial(supervisor, step["environment"]), dict(supervisor.profile.curves)
    graph = _read_graph(job, step)
    products = Products(step, graph)
    asked = _run_first(job, step, graph, trial, products) if graph else set()
    if not findings.missed.intersection(step["checks_stand_on"]):
        for one in later.of_generators(graph, asked) if graph else []:
            later.check(findings, trial, one, products)
        for one in step["later"]:
            found, unknown = later.check(findings, trial, one, products)
            if found:
                findings.proved("%s finds these programs and modules: %s." % (one["who"], ", ".join(found)))
            if unknown:
                findings.untried("For %s: %s." % (one["who"].lower(), "; ".join(unknown)))
        check_artifacts(findings, step, products)
    room.check_temporary(findings, step["environment"].get("TMPDIR", supervisor.state.path))
    sample, profile = supervisor.sample(), supervisor.profile
    units = [graph.unit_of(action) for action in graph.actions] if graph else list(before)
    tried = [graph.unit_prefix + output for output in asked] if graph else []
    known = {unit: profile.curves[unit] for unit in units if unit in before}
    room.check_memory(findings, known, tried, sample.slack_mb, supervisor.limit_mb is not None)
    compiles = None
    if graph:
        room.check_disk(findings, graph)
        profile.count_compiles(len(graph.compiles))
        compiles = None if graph.is_partial and profile.overhead else list(map(graph.unit_of, graph.compiles))
    if not findings.problems:
        said = estimate.words(profile, sample.cores, sample.room_mb, compiles, estimate.speed(before, profile.curves))
        findings.tell("estimate", said or "There is none, since too few compiles have been measured.")


def _read_graph(job, step):
    # type: (Job, Step) -> Optional[Graph]
    findings = job.findings
    if findings.is_blocked or step["why_not_configured"]:
        reason = step["why_not_configured"] or "an earlier step has failed"
        findings.untried("Configuring the project and reading its graph, since %s." % reason)
        return None
    findings.proved(step["prepared"])
    if not step["graph"]:
        findings.untried(
            "The targets, single actions and their options, since this build tool does not tell its graph."
        )
        return None
    try:
        graph = _READERS[step["graph"]["tool"]](job, step)
    except FleetError as error:
        for one in each_of(error):
            findings.found(one)
        return None
    commands = (" ".join([one.source] + one.argv) for one in graph.actions) if graph else []
    if graph and step["uses_cuda"] and not (graph.is_partial or any(map(_USES_CUDA.search, commands))):
        remedy = "Check the recipe's `cuda_flags`, or set its `cuda` to false."
        findings.found(FleetError("This is a CUDA build, but no action seems to use CUDA.", remedy), False)
    return graph


def _run_first(job, step, graph, trial, products):
    # type: (Job, Step, Graph, Trial, Products) -> Set[str]
    findings, supervisor = job.findings, job.supervisor
    if step["is_remote"]:
        findings.untried("Single actions and their options, since another machine runs them.")
        return set()
    count, doubts = options.doubts(graph, trial, step["compiler"], step["work"])
    if count and not doubts:
        findings.proved("The compilers and linkers take each set of options in the graph (%d in all)." % count)
    # A flag that one compile is sure to fail on is mostly in many.
    told = set()  # type: Set[str]
    for action, error, is_sure in doubts:
        said = "".join(error.details["diagnosis"]["evidence"][-1:])
        if said not in told and (is_sure or action.role != COMPILE):
            findings.found(error, is_sure)
            told.add(said)
    if any(is_sure and action.role == COMPILE for action, dummy, is_sure in doubts):
        findings.untried("Single actions, since the compiler refuses some options.")
        return set()
    by_unit = {graph.unit_of(action): action for action in graph.actions}
    curves = {unit: curve for unit, curve in supervisor.profile.curves.items() if unit in by_unit}
    large = room.oversized(curves, supervisor.sample().slack_mb)[:_MOST_OVERSIZED]
    edited, unread = touched.wishes(step["fixups"], graph.compiles)
    if unread:
        findings.untried("The edit of %s, which no source of the graph includes by itself." % ", ".join(unread[:3]))
    urgent = edited + [Wish("the large unit " + os.path.basename(unit), [by_unit[unit]], True) for unit in large]
    urgent += [Wish("", [action], False) for action, dummy, is_sure in doubts if action.role == COMPILE][:3]
    urgent += headers.wishes(graph.compiles, trial, step["compiler"], products)
    return first.run(findings, graph, urgent, _LEAST_COMPILES * step["is_all"])


def _has_passed(job, step):
    # type: (Job, Step) -> bool
    is_same = job.record.made_from(_RECORD) == _made_from(job)
    return is_same and not (step["is_all"] or job.findings.problems)


def _made_from(job):
    # type: (Job) -> str
    steps = [dict(step, is_all=False) for step in job.findings.steps]
    return digest_of([job.key, steps, job.record.versions(["source", "speech"])])
