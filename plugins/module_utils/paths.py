"""Path look-ups that also work where Python 3.6 takes file names for ASCII, as it does under sudo."""

from __future__ import absolute_import, division, print_function

import errno
import os

from ansible.module_utils.common.text.converters import to_bytes, to_native

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401


def raw(path):
    # type: (str) -> bytes
    return to_bytes(path, errors="surrogate_or_strict")


def real(path):
    # type: (str) -> str
    return to_native(os.path.realpath(raw(path)), errors="surrogate_or_strict")


def real_folder(path):
    # type: (str) -> str
    """As real(), except that a link at the path itself is not followed."""
    return os.path.join(real(os.path.dirname(path)), os.path.basename(path))


def status_of(path):
    # type: (str) -> Optional[os.stat_result]
    try:
        return os.lstat(raw(path))
    except OSError as error:
        if error.errno != errno.ENOENT:
            raise
        return None


def missing_folders(path):
    # type: (str) -> List[str]
    """The folders above path that do not exist, outermost first."""
    parent = os.path.dirname(path)
    return [] if status_of(parent) else missing_folders(parent) + [parent]


def nearest_folder(path):
    # type: (str) -> str
    return os.path.dirname((missing_folders(path) + [path])[0])


def is_within(path, folder):
    # type: (str, str) -> bool
    return path.startswith(folder.rstrip("/") + "/")
