"""The step that sets ccache up for the steps after it."""

from __future__ import absolute_import, division, print_function

import os

from ..governor.task import digest_of

MYPY = False
if MYPY:
    from ..jobs.job import Job, Step  # noqa: F401


def set_up(job, step):
    # type: (Job, Step) -> bool
    """A project may find ccache by itself, and must not then fill the user's own cache."""
    url = "%s/%s" % (job.cache_url, digest_of([step["toolchain"]])[:16]) if job.cache_url else ""
    url = url or step["services"].get("remote_cache", "")
    is_shared = url.startswith("http://")
    if not (step["is_allowed"] and (is_shared or step["is_local"])):
        os.environ["CCACHE_DISABLE"] = "1"
    job.supervisor.has_cache = "CCACHE_DISABLE" not in os.environ
    os.environ.update(
        CCACHE_DIR=os.path.join(step["work"], "ccache"),
        CCACHE_BASEDIR=step["work"],
        CCACHE_MAXSIZE="2G",
        # With these the governor spares memory. They do not change the code.
        CCACHE_IGNOREOPTIONS="--param=ggc-min-expand=* -Xcompiler=--param=ggc-min-expand=*",
    )
    if is_shared:
        # The name changed in ccache 4.7. With Bazel's layout, one server keeps the entries of both.
        storage = url + "|layout=bazel|connect-timeout=2000" + "|read-only" * (not step["may_upload"])
        os.environ.update(CCACHE_SECONDARY_STORAGE=storage, CCACHE_REMOTE_STORAGE=storage)
    return False
