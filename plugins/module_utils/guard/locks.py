"""File locks, of the kind that flock(1) takes."""

from __future__ import absolute_import, division, print_function

import errno
import fcntl
import os
from contextlib import contextmanager

MYPY = False
if MYPY:
    from typing import Iterator  # noqa: F401


@contextmanager
def locked(path):
    # type: (str) -> Iterator[None]
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def try_lock(path):
    # type: (str) -> Iterator[bool]
    """Says whether the file or folder was free, as a missing one is."""
    if not os.path.exists(path):
        yield True
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield _lock_at_once(descriptor)
    finally:
        os.close(descriptor)


def is_locked(path):
    # type: (str) -> bool
    with try_lock(path) as is_free:
        return not is_free


def _lock_at_once(descriptor):
    # type: (int) -> bool
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except EnvironmentError as error:
        return error.errno != errno.EWOULDBLOCK
    return True
