"""The links `current` and `previous` beside a result's prefixes."""

from __future__ import absolute_import, division, print_function

import os

from ..artifacts.layout import VERSION
from ..errors import FleetError

MYPY = False
if MYPY:
    from typing import Dict  # noqa: F401

CURRENT, PREVIOUS = "current", "previous"


def targets(folder):
    # type: (str) -> Dict[str, str]
    """Each link's version, also where that is gone, or else nothing."""
    paths = {link: os.path.join(folder, link) for link in (CURRENT, PREVIOUS)}
    return {link: os.path.basename(os.path.realpath(path)) if _is_ours(path) else "" for link, path in paths.items()}


def require_ours(folder):
    # type: (str) -> None
    for path in (os.path.join(folder, link) for link in (CURRENT, PREVIOUS)):
        if os.path.lexists(path) and not _is_ours(path):
            cause = "%s is in the way: it is not a link to a version of this result." % path
            raise FleetError(cause, "Move it away, or choose another artifacts_dir.")


def point(folder, versions):
    # type: (str, Dict[str, str]) -> None
    """A program that starts meanwhile finds the old target or the new, never none. No link is left to dangle."""
    for link in (PREVIOUS, CURRENT):
        path, new = os.path.join(folder, link), os.path.join(folder, ".%s-%d" % (link, os.getpid()))
        if versions[link] and os.path.isdir(os.path.join(folder, versions[link])):
            os.symlink(versions[link], new)
            os.rename(new, path)
        elif _is_ours(path):
            os.unlink(path)


def _is_ours(path):
    # type: (str) -> bool
    """A link to a prefix beside it, also one that a user has pointed there by its whole path."""
    folder, version = os.path.split(os.path.realpath(path))
    return os.path.islink(path) and folder == os.path.realpath(os.path.dirname(path)) and bool(VERSION.match(version))
