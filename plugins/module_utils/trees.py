"""Tells people's files from ours inside a tree that we made and that builds write to."""

from __future__ import absolute_import, division, print_function

import os
import re
import stat
import time

from .mounts import mounted
from .paths import is_within

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

_RECORD = re.compile(r"\.edgebuild(-source|-made)?$|edgebuild-fixups\.json")
# What Bazel keeps in its own folders, and deletes as it sees fit, whoever runs it.
_BAZELS = {
    "install": r"[0-9a-f]{32}",
    "output": r"(execroot|external|action_cache|sandbox|bazel-sandbox|bazel-workers|server|install|lock|README"
    r"|DO_NOT_BUILD_HERE|command\.log|command.*\.profile\.gz|java\.log.*|javalog\.properties)$",
}


def added_since(top, until, by_mtime):
    # type: (str, float, bool) -> List[str]
    """What was made, changed or moved in after that time, relative to top. A folder stands for all that it holds."""
    now = time.time() + 1

    def is_later(status):
        # type: (os.stat_result) -> bool
        # An archive may date its files ahead.
        return until < status.st_mtime <= now if by_mtime else until < status.st_ctime

    def look(relative):
        # type: (str) -> List[str]
        path = os.path.join(top, relative)
        status = os.lstat(path)
        if not stat.S_ISDIR(status.st_mode) or not os.access(path, os.R_OK | os.X_OK):
            return [relative] if is_later(status) else []
        # A folder that is moved in keeps its mtime, and so do its files their ctime.
        if is_later(status) and status.st_mtime <= until:
            return [relative]
        names = [os.path.normpath(os.path.join(relative, name)) for name in sorted(os.listdir(path))]
        found = [part for name in names if not is_tools(name) for part in look(name)]
        return [relative] if found == names and is_later(status) and (found or relative != ".") else found

    def is_tools(name):
        # type: (str) -> bool
        return bool(_RECORD.match(name) or re.match(_BAZELS.get(os.path.basename(top), "$"), name))

    return look(".") if os.path.isdir(top) else []


def deletable_parts(top, theirs):
    # type: (str, List[str]) -> List[str]
    """The fewest paths that cover a tree without `theirs`, and without whatever is mounted in it."""
    real = os.path.realpath(top)
    mounts = [mount.mount_point for mount in mounted() if is_within(mount.mount_point + "/", real)]
    kept = set(theirs).union(os.path.relpath(path, real) for path in mounts)
    above = {"/".join(path.split("/")[:depth]) or "." for path in kept for depth in range(path.count("/") + 1)}

    def parts(relative):
        # type: (str) -> List[str]
        path = os.path.normpath(os.path.join(top, relative))
        if relative in kept or (relative in above and os.path.islink(path)):
            return []
        if relative not in above:
            return [path]
        return [part for name in sorted(os.listdir(path)) for part in parts(os.path.normpath(relative + "/" + name))]

    return parts(".")
