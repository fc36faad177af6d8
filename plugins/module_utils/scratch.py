"""Folders for copies that are not whole yet. The next run removes those whose maker was killed."""

from __future__ import absolute_import, division, print_function

import contextlib
import fcntl
import os
import tempfile

from .files import remove_tree
from .paths import raw

MYPY = False
if MYPY:
    from typing import Any, Iterator  # noqa: F401

_PREFIX = ".edgebuild-incoming-"
# Locked for as long as the maker lives. Unlike a pid, a lock cannot outlast a reboot or be reused.
_LEASE, _FILES = b"edgebuild.lease", b"files"


@contextlib.contextmanager
def scratch_folder(parent):
    # type: (str) -> Iterator[str]
    """An empty folder under `parent`, which is gone afterwards unless it was moved."""
    sweep(parent)
    folder = tempfile.mkdtemp(prefix=raw(_PREFIX), suffix=b"", dir=raw(parent))
    with open(os.path.join(folder, b"new"), "w") as lease:
        fcntl.flock(lease, fcntl.LOCK_EX)
        os.rename(os.path.join(folder, b"new"), os.path.join(folder, _LEASE))
        try:
            os.mkdir(os.path.join(folder, _FILES))
            yield os.path.join(parent, str(os.path.basename(folder).decode()), "files")
        finally:
            _remove(folder)


def sweep(parent):
    # type: (str) -> None
    """Leaves alone what is in use, is another user's, or only has the name."""
    for name in os.listdir(raw(parent)) if os.path.isdir(raw(parent)) else []:
        if name.startswith(raw(_PREFIX)):
            folder = os.path.join(raw(parent), name)
            try:
                with open(os.path.join(folder, _LEASE), "r+") as lease:
                    fcntl.flock(lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(folder)
            except EnvironmentError:
                continue


def token_of(folder):
    # type: (str) -> str
    """What tells one scratch folder from the others."""
    return os.path.basename(os.path.dirname(folder))[len(_PREFIX) :]


def is_in_use(parent, token):
    # type: (str, str) -> bool
    """After a sweep."""
    return os.path.exists(raw(os.path.join(parent, _PREFIX + token)))


def _remove(folder):
    # type: (Any) -> None
    # The lease goes last, so that a removal that is cut off is taken up again.
    remove_tree(os.path.join(folder, _FILES))  # type: ignore[arg-type]
    os.unlink(os.path.join(folder, _LEASE))
    os.rmdir(folder)
