"""The steps that run one command, unless it has succeeded with the same inputs."""

from __future__ import absolute_import, division, print_function

import os
import re

from ..artifacts.gather import select
from ..errors import FleetError
from ..files import expand, remove_tree
from ..governor import command_job, journal
from ..governor.state_dir import StateDir
from ..governor.task import digest_of
from .source import ledger_for

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

    from .job import Job, Step  # noqa: F401

_REQUEST = ("argv", "chdir", "label", "creates", "inputs", "environment")


def request_of(step):
    # type: (Step) -> Dict[str, Any]
    return {name: step[name] for name in _REQUEST}


def run(job, step):
    # type: (Job, Step) -> bool
    if is_done(job, step):
        return False
    job.begin(step["name"])
    try:
        run_anew(job, step)
    except FleetError as error:
        if not step.get("goes_on_without"):
            raise
        job.warn("%s The job goes on without %s." % (error.cause, step["goes_on_without"]))
        return False
    job.finish(step["name"], made_from(job, step))
    if "writes_into" in step:
        ledger, name = ledger_for(step["writes_into"])
        ledger.vouch(name)
    return True


def run_anew(job, step):
    # type: (Job, Step) -> str
    """After deleting what it `clears`. Gives the output of a command that must print a `proof` of CUDA."""
    for path in [path for pattern in step.get("clears", []) for path in expand(step["chdir"], pattern)]:
        remove_tree(path)
    job.run_command(job.with_proxy(request_of(step)))
    said = "\n".join(job.supervisor.log.new_lines()) if "proof" in step else ""
    for pattern in step.get("proof", []):
        if not re.search(pattern, said, re.M):
            raise without_cuda("configure printed nothing like '%s'" % pattern)
    return said


def without_cuda(reason):
    # type: (str) -> FleetError
    return FleetError(
        "This is a CUDA build, but the project was configured without CUDA or a part of it: %s." % reason,
        "The log has what configure missed. Mend that, or set the recipe's `cuda` to false for a CPU build.",
    )


def gather_wheels(job, step):
    # type: (Job, Step) -> bool
    """Of all that the result's own wheels require."""
    own = [one.path for one in select(step["root"], step["wheels"], job.supervisor.note)]
    packages = "\n".join([step["environment"]["EDGEBUILD_PACKAGES"]] + sorted(set(own)))
    job.run_command(job.with_proxy(dict(step, environment=dict(step["environment"], EDGEBUILD_PACKAGES=packages))))
    return False


def made_from(job, step):
    # type: (Job, Step) -> str
    return digest_of([request_of(step), job.record.versions(step["after"])])


def is_done(job, step):
    # type: (Job, Step) -> bool
    if job.record.has(step["name"]) or any(job.record.versions(step["after"])):
        has_succeeded = job.record.made_from(step["name"]) == made_from(job, step)
    else:
        has_succeeded = _succeeded_as_a_job(step)
    return has_succeeded and command_job.is_up_to_date(step)


def _succeeded_as_a_job(step):
    # type: (Step) -> bool
    """Release 0.2.0 ran each step as a job of its own, whose journal is its record."""
    path = step["own_job"] and StateDir(step["own_job"]).journal
    run = (journal.read(path) if path and os.path.exists(path) else None) or {}
    return run.get("digest") == digest_of(request_of(step)) and (run["end"] or {}).get("outcome") == "built"
