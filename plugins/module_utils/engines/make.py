"""The step that runs make, with as many jobs as cores and memory allow."""

from __future__ import absolute_import, division, print_function

from ..governor.command_job import check_exit
from ..governor.failures import does_not_fit
from ..governor.task import digest_of

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

    from ..governor.supervisor import Supervisor  # noqa: F401
    from ..jobs.job import Job, Step  # noqa: F401

_MB_PER_JOB = 1000


def build(job, step):
    # type: (Job, Step) -> bool
    made_from = digest_of([step["argv"], step["environment"], job.record.versions(step["after"])])
    if job.record.made_from(step["name"]) == made_from:
        return False
    job.begin(step["name"])
    sample = job.supervisor.sample()
    jobs = int(max(1, min(step["most_jobs"] or sample.cores, sample.cores, sample.room_mb // _MB_PER_JOB)))
    while not _fits(job.supervisor, job.with_proxy(step), jobs):
        jobs //= 2
    check_exit(job.supervisor, "make")
    job.finish(step["name"], made_from)
    return True


def _fits(supervisor, step, jobs):
    # type: (Supervisor, Dict[str, Any], int) -> bool
    """Runs make to its end, unless memory runs short. Interrupted, make deletes what it was writing."""
    supervisor.progress["stage"] = "%d at once" % jobs
    supervisor.start(step["argv"] + ["--jobs=%d" % jobs], step["chdir"], step["environment"])
    for sample, decision in supervisor.watch():
        if decision.hopeless or decision.evict:
            supervisor.interrupt()
            if jobs == 1:
                size_mb = sample.resident_mb + sample.swapped_mb
                raise does_not_fit("make", size_mb, sample, supervisor.limit_mb, "compiler_oom")
            supervisor.note("%d jobs do not fit, so make goes on with half as many" % jobs)
            return False
    return True
