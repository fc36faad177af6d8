"""The step that runs make, with as many jobs as the governor can hold back."""

from __future__ import absolute_import, division, print_function

import re

from .. import programs
from ..errors import FleetError
from ..governor.task import digest_of
from ..jobs import staging

MYPY = False
if MYPY:
    from ..jobs.job import Job, Step  # noqa: F401


def build(job, step):
    # type: (Job, Step) -> bool
    made_from = digest_of([step["argv"], step["environment"], job.record.versions(step["after"])])
    if job.record.made_from(step["name"]) == made_from:
        return False
    job.begin(step["name"])
    if step["must_install"]:
        _require_install_rule(step)
    has_launcher = job.supervisor.launcher.serves(step["environment"])
    jobs = step["most_jobs"] or (0 if has_launcher else job.supervisor.sample().cores)
    argv = step["argv"] + ["--jobs=%d" % jobs if jobs else "--jobs"]
    job.run_command(job.with_proxy(dict(step, argv=argv, label="make", creates=[])))
    job.finish(step["name"], made_from)
    return True


def _require_install_rule(step):
    # type: (Step) -> None
    """Before the compile. Where there is no Makefile at all, make itself says so best."""
    argv = step["make"] + ["--question", "--print-data-base", "edgebuild-nothing"]
    rules = programs.attempt(argv, step["chdir"], dict(step["environment"], LC_ALL="C")).output
    has_rule = re.search(r"(?m)^(install|\.DEFAULT)::?(?!=)|^%::?$", re.sub(r"# Not a target:\n.*", "", rules))
    if re.search(r"(?m)^MAKEFILE_LIST :?= +\S", rules) and not has_rule:
        raise FleetError(staging.INSTALLS_NOTHING, staging.NAME_THE_FILES % "the goal `install`")
