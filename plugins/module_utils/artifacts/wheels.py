"""Which of the wheels in a folder are this build's. Pure."""

from __future__ import absolute_import, division, print_function

import posixpath
import re

MYPY = False
if MYPY:
    from typing import Dict, Tuple  # noqa: F401


def project_of(path):
    # type: (str) -> str
    return re.sub(r"[_.]+", "_", posixpath.basename(path).partition("-")[0]).lower()


def left_out(times):
    # type: (Dict[str, Tuple[float, float]]) -> Dict[str, str]
    """Why each of the others is not. `times` has each wheel's mtime and ctime; a copy can only keep the first."""
    newest = {project_of(path): path for path in sorted(times, key=lambda path: (times[path], path))}
    others = set(times).difference(newest.values())
    return {path: "%s is newer" % posixpath.basename(newest[project_of(path)]) for path in others}
