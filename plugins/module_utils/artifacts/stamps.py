"""Spares a check from reading the files that have not been touched since they were last found right."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import stat

from ..files import file_sha256, read_text, write_atomically
from ..paths import raw
from .layout import OURS

MYPY = False
if MYPY:
    from typing import Callable, Optional, Set  # noqa: F401

FILE = OURS + "checked"


class Stamps:
    """No program can set a file's ctime, so only a failing disk changes a file and leaves its stamp."""

    def __init__(self, folder, reads_all=False):
        # type: (str, bool) -> None
        self._folder, self._reads_all = folder, reads_all
        self._known = set((read_text(os.path.join(folder, FILE)) or "").splitlines())
        self._found = set()  # type: Set[str]

    def is_right(self, place, expected, measure=file_sha256):
        # type: (str, str, Callable[[bytes], str]) -> bool
        """Whether it is a file whose `measure` is as expected."""
        path = raw(self._folder + "/" + place)
        try:
            stamp = _stamp(path, expected)
            if stamp and ((stamp in self._known and not self._reads_all) or measure(path) == expected):
                self._found.add(stamp)
                return True
        except EnvironmentError:
            pass
        return False

    def vouch(self, place, expected):
        # type: (str, str) -> None
        """For a file whose content was checked while it was written."""
        self._found.add(_stamp(raw(self._folder + "/" + place), expected) or "")

    def keep_all(self):
        # type: () -> None
        self._found.update(self._known)

    def save(self):
        # type: () -> None
        """A full disk only makes the next check slower."""
        if self._found != self._known:
            try:
                write_atomically(os.path.join(self._folder, FILE), "\n".join(sorted(self._found)))
            except EnvironmentError:
                pass


def _stamp(path, expected):
    # type: (bytes, str) -> Optional[str]
    status = os.stat(path)
    facts = (status.st_ino, status.st_size, status.st_mtime, status.st_ctime, expected[:16])
    return "%d %d %.6f %.6f %s" % facts if stat.S_ISREG(status.st_mode) else None
