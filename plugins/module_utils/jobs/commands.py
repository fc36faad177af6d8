"""The steps that run one command, unless it has succeeded with the same inputs."""

from __future__ import absolute_import, division, print_function

import os

from ..artifacts.gather import select
from ..governor import command_job, journal
from ..governor.state_dir import StateDir
from ..governor.task import digest_of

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
    job.run_command(job.with_proxy(request_of(step)))
    job.finish(step["name"], made_from(job, step))
    return True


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
