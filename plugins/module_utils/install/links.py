"""The links `current` and `previous` beside a result's prefixes."""

from __future__ import absolute_import, division, print_function

import os
import re

from ..errors import FleetError

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401

CURRENT, PREVIOUS = "current", "previous"
_VERSION = re.compile(r"[0-9a-f]{12}$")


def target_of(folder, link):
    # type: (str, str) -> Optional[str]
    """The prefix's name, if it is still there."""
    path = os.path.join(folder, link)
    return os.path.basename(os.path.realpath(path)) if _is_ours(path) and os.path.isdir(path) else None


def installed_in(root):
    # type: (str) -> List[str]
    """The results' names, the one that was installed last at the end."""
    names = os.listdir(root) if os.path.isdir(root) and os.access(root, os.R_OK) else []
    installed = [name for name in names if target_of(os.path.join(root, name), CURRENT)]
    return sorted(installed, key=lambda name: os.lstat(os.path.join(root, name, CURRENT)).st_mtime)


def make_current(folder, version):
    # type: (str, str) -> None
    for path in (os.path.join(folder, link) for link in (CURRENT, PREVIOUS)):
        if os.path.lexists(path) and not _is_ours(path):
            cause = "%s is in the way: it is not a link to a version of this result." % path
            raise FleetError(cause, "Move it away, or choose another artifacts_dir.")
    before = target_of(folder, CURRENT)
    if before:
        _point(folder, PREVIOUS, before)
    _point(folder, CURRENT, version)


def roll_back(folder):
    # type: (str) -> None
    """Forgets `previous`, so that a second rollback does not bring the bad result back."""
    os.rename(os.path.join(folder, PREVIOUS), os.path.join(folder, CURRENT))


def _is_ours(path):
    # type: (str) -> bool
    """A link to a prefix beside it, also one that a user has pointed there by its whole path."""
    folder, version = os.path.split(os.path.realpath(path))
    return os.path.islink(path) and folder == os.path.realpath(os.path.dirname(path)) and bool(_VERSION.match(version))


def _point(folder, link, version):
    # type: (str, str, str) -> None
    """A program that starts meanwhile finds the old target or the new, never none."""
    new = os.path.join(folder, ".%s-%d" % (link, os.getpid()))
    os.symlink(version, new)
    os.rename(new, os.path.join(folder, link))
