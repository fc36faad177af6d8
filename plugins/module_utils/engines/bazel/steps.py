"""The steps that run Bazel: fetching with fix-ups to what it fetched, and building."""

from __future__ import absolute_import, division, print_function

import os

from ... import fixups as edits
from ... import programs
from ...errors import FleetError
from ...governor.task import digest_of
from . import bazel_job, fetched

MYPY = False
if MYPY:
    from typing import Dict  # noqa: F401

    from ...jobs.job import Job, Step  # noqa: F401


def fetch(job, step):
    # type: (Job, Step) -> bool
    """A repository whose fix-ups have changed is discarded, so that the new ones meet upstream's text."""
    base, fixups, digest = step["output_base"], edits.with_defaults(step["fixups"]), job.key
    record, wanted = fetched.read_record(base, job.warn), fetched.fingerprints(fixups)
    outdated = [name for name, made in record["repositories"].items() if wanted.get(name) != made]
    for name in outdated:
        fetched.discard(base, name)
    if outdated:
        fetched.write_record(base, "", {name: wanted[name] for name in set(record["repositories"]) - set(outdated)})
    is_fetched = record["digest"] == digest and all(os.path.isdir(fetched.folder_of(base, name)) for name in wanted)
    if step["always"] or (fixups and not is_fetched):
        # Not `bazel fetch`: that takes every platform's repositories, and without the build's own flags and
        # environment, so the build could fetch them anew and lose the edits.
        bazel_job.run(job.supervisor, job.with_proxy(dict(step, flags=step["flags"] + ["--nobuild"])), {})
        job.supervisor.end_commands()
    texts = fetched.plan_fetched_edits(base, fixups)
    if texts or (fixups and not is_fetched):
        # The record comes first: every later run completes an edit that was cut short.
        fetched.write_record(base, digest, wanted)
        edits.write_edits(texts)
    return bool(texts or outdated)


def build(job, step):
    # type: (Job, Step) -> bool
    """Only Bazel can tell whether it is up to date. A share may fail: the whole build finds any real error."""
    name = step["name"]
    before = job.record.versions([name])[0] if job.record.made_from(name) else None
    job.begin(name)
    try:
        changed = bazel_job.run(job.supervisor, job.with_proxy(step), _services(job, step))["changed"]
    except FleetError:
        if not step["may_fail"]:
            raise
        return True
    job.finish(name, job.key, None if changed else before)
    return bool(changed)


def _services(job, step):
    # type: (Job, Step) -> Dict[str, str]
    """Bazel does not hash the system's compiler and headers, so each toolchain has its own part of the cache."""
    if not job.cache_url:
        return dict(step["services"])
    compiler = programs.attempt([step["environment"].get("CC", "gcc"), "--version"]).output
    return dict(step["services"], remote_cache="%s/%s" % (job.cache_url, digest_of([step["toolchain"], compiler])[:16]))
