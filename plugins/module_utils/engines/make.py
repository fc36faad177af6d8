"""The step that runs make, with as many jobs as the governor can hold back."""

from __future__ import absolute_import, division, print_function

from ..governor.task import digest_of

MYPY = False
if MYPY:
    from ..jobs.job import Job, Step  # noqa: F401


def build(job, step):
    # type: (Job, Step) -> bool
    made_from = digest_of([step["argv"], step["environment"], job.record.versions(step["after"])])
    if job.record.made_from(step["name"]) == made_from:
        return False
    job.begin(step["name"])
    has_launcher = job.supervisor.launcher.serves(step["environment"])
    jobs = step["most_jobs"] or (0 if has_launcher else job.supervisor.sample().cores)
    argv = step["argv"] + ["--jobs=%d" % jobs if jobs else "--jobs"]
    job.run_command(job.with_proxy(dict(step, argv=argv, label="make", creates=[])))
    job.finish(step["name"], made_from)
    return True
