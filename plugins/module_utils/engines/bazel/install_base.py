"""Bazel dates its unpacked files ten years ahead, and refuses to start once the clock is a year nearer to that."""

from __future__ import absolute_import, division, print_function

import os
import re
import time

MYPY = False
if MYPY:
    from typing import Iterable  # noqa: F401

_COMPLAINT = re.compile(r"corrupt installation: .* Please remove '(.+)' and try again")
_DAY_S = 86400
_TEN_YEARS_S = 3652 * _DAY_S


def redate_after_clock_jump(lines):
    # type: (Iterable[str]) -> bool
    """Say whether the folder that Bazel complains of was mended. One file with a date of its own is real damage."""
    folders = [match.group(1) for match in map(_COMPLAINT.search, lines) if match]
    paths = [os.path.join(parent, name) for top in folders for parent, dummy, names in os.walk(top) for name in names]
    date = time.time() + _TEN_YEARS_S
    try:
        dates = [os.stat(path).st_mtime for path in paths]
        if not dates or max(dates) > min(min(dates) + _DAY_S, date - _DAY_S):
            return False
        for path in paths:
            os.utime(path, (date, date))
    except OSError:
        return False
    return True
