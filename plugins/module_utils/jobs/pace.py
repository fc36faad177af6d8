"""Notes in the memory profile that a compile has come to its end, and how much CPU time went beside its units."""

from __future__ import absolute_import, division, print_function

import os

MYPY = False
if MYPY:
    from typing import Callable  # noqa: F401

    from .job import Job, Step  # noqa: F401


def measured(run, job, step):
    # type: (Callable[[Job, Step], bool], Job, Step) -> bool
    began_s = sum(os.times()[:4])
    changed = run(job, step)
    supervisor, profile = job.supervisor, job.supervisor.profile
    is_shared = job.cache_url or step.get("services") or supervisor.launcher.desk.helpers
    # Others may have done most of it.
    if step["name"] != "compile" or not (changed and profile.curves) or is_shared:
        return changed
    # A process's time is counted once it has ended and is reaped.
    supervisor.end_commands()
    _reap()
    beside_s = max(sum(os.times()[:4]) - began_s - profile.stored_s, 0)
    whole_s = sum(curve.cpu_s for curve in profile.curves.values())
    if 2 * profile.stored_s > whole_s or not profile.overhead:
        profile.overhead, profile.has_news = 1 + beside_s / max(profile.stored_s, whole_s / 2), True
        supervisor.save_profile()
    return changed


def _reap():
    # type: () -> None
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except OSError:  # There is no child left.
        pass
