"""Runs a job's steps in turn. Each kind of step does nothing where it is up to date, and says whether it did."""

from __future__ import absolute_import, division, print_function

import os
import re

from ansible.module_utils.common.text.converters import to_native

from ..copies import lookups
from ..engines import ccache, cmake, make
from ..engines.bazel import install_step
from ..engines.bazel import steps as bazel
from ..errors import FleetError, naming_variables
from ..governor.disk import NO_ROOM
from ..rehearsal import steps as rehearsal
from ..together import helpers, helping
from . import commands, jdk, pace, packaging, placing, result, source, staging, tree_watch
from .job import Job

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List  # noqa: F401

    from ..governor.supervisor import Supervisor  # noqa: F401
    from .job import Step  # noqa: F401

# All that a recipe's job keeps of the login's variables. The others, such as CFLAGS, are in no build key.
_INHERITED = re.compile(
    r"(?i)(HOME|USER|LOGNAME|PATH|SHELL|TZ|LANG|JAVA_HOME|SSH_AUTH_SOCK|NETRC|.*_PROXY|.*_CA_BUNDLE|.*SSL_CERT_.*)$"
    r"|(LC|PIP|GIT|XDG|BAZELISK|EDGEBUILD|QEMU)_"
)
_KINDS = {
    "jdk": jdk.provide,
    "mirror": placing.unpack_mirror,
    "profile": placing.take_profile,
    "place": placing.place,
    "tidy": tree_watch.tidy,
    "source": source.provide,
    "listing": tree_watch.take_listing,
    "unedited": tree_watch.refuse_edits,
    "unvisited": tree_watch.refuse_visits,
    "command": commands.run,
    "wheels": commands.gather_wheels,
    "exports": result.check_exports,
    "recheck": result.recheck,
    "seal": result.seal,
    "bazel_install": install_step.provide,
    "bazel_fetch": bazel.fetch,
    "bazel_build": bazel.build,
    "ccache": ccache.set_up,
    "cmake": cmake.configure,
    "make": make.build,
    "install": staging.install,
    "unpackaged": packaging.remember,
    "unpackage": packaging.undo,
    "toolchain": rehearsal.try_toolchain,
    "rehearse": rehearsal.rehearse,
    "help": helping.serve,
    "lookups": lookups.refuse_missed,
}  # type: Dict[str, Callable[[Job, Step], bool]]
# These can tell before the job starts, so that their files need not be delivered.
_IS_READY = {
    "jdk": jdk.is_ready,
    "mirror": placing.has_mirror,
    "profile": placing.has_profile,
    "bazel_install": install_step.is_ready,
}  # type: Dict[str, Callable[[Step], bool]]


def due(order, is_inside=False):
    # type: (Dict[str, Any], bool) -> List[Step]
    """The JDK of a board's copy runs only inside that."""
    known = set(_IS_READY).difference(["jdk"] if order.get("copy") and not is_inside else [])
    return [step for step in order["steps"] if step["kind"] not in known or not _IS_READY[step["kind"]](step)]


def run(supervisor, request):
    # type: (Supervisor, Dict[str, Any]) -> Dict[str, Any]
    job = Job(supervisor, request)
    for name in [name for name in os.environ if request["work"] and not _INHERITED.match(name)]:
        del os.environ[name]
    with helpers.enlisted(job, request.get("helpers", [])):
        return _run_steps(job, request)


def _run_steps(job, request):
    # type: (Job, Dict[str, Any]) -> Dict[str, Any]
    changed = False
    for step in due(request, is_inside=True) if request.get("copy") else request["steps"]:
        try:
            changed |= job.findings.admits(step) and _run_step(job, step)
        except FleetError as error:
            error.remedy = naming_variables(error.remedy, to_native(request["prefix"]))
            is_full = error.details.get("diagnosis", {}).get("kind") == "disk_full"
            if is_full or not job.findings.is_open:
                raise
            job.findings.fail(step, error)
    return {"changed": changed}


def _run_step(job, step):
    # type: (Job, Step) -> bool
    job.supervisor.begin_step(step["label"], step.get("memory_limit_mb"))
    try:
        return pace.measured(_KINDS[step["kind"]], job, step)
    except EnvironmentError as error:
        if error.errno in NO_ROOM:
            raise
        cause = "The step '%s' failed: %s." % (step["label"], error)
        raise FleetError(cause, "Check that the user who builds can write there, and the disk.")
