"""Notes in the memory profile that a compile has come to its end, and how much CPU time went beside its units."""

from __future__ import absolute_import, division, print_function

import contextlib
import os

MYPY = False
if MYPY:
    from typing import Iterator  # noqa: F401

    from .job import Job, Step  # noqa: F401

_MOST_OVERHEAD = 4.0


@contextlib.contextmanager
def measured(job, step):
    # type: (Job, Step) -> Iterator[None]
    began_s = sum(os.times()[:4])
    yield
    supervisor, profile = job.supervisor, job.supervisor.profile
    # With a shared cache, others may have done most of it.
    if step["name"] != "compile" or not profile.stored_s or job.cache_url or step.get("services"):
        return
    # A process's time is counted once it has ended and is reaped.
    supervisor.end_commands()
    _reap()
    is_most_of_it = 2 * profile.stored_s > sum(curve.cpu_s for curve in profile.curves.values())
    overhead = min(max((sum(os.times()[:4]) - began_s) / profile.stored_s, 1.0), _MOST_OVERHEAD)
    profile.overhead, profile.has_news = overhead if is_most_of_it else profile.overhead or 1.0, True
    supervisor.save_profile()


def _reap():
    # type: () -> None
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except OSError:  # There is no child left.
        pass
