"""File locks, of the kind that flock(1) takes."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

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


def is_locked(path):
    # type: (str) -> bool
    if not os.path.exists(path):
        return False
    with open(path, "rb") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except EnvironmentError:
            return True
    return False
