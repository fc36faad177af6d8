"""Lets a tool that goes by dates carry on in a new source tree."""

from __future__ import absolute_import, division, print_function

import os
import time

from ..files import file_sha256
from ..governor.task import digest_of
from ..ledger import to_text

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

# The name under which a job records its tree's shape.
SHAPE = "source-shape"


def date_by_content(new, old):
    # type: (str, str) -> None
    """A file is as old as the one that it replaces if they are equal, and else new."""
    now = time.time()
    for path in (path for path in _files_in(new) if not os.path.islink(path)):
        before = old + path[len(new) :]
        is_same = os.path.isfile(before) and file_sha256(before) == file_sha256(path)
        os.utime(path, (now, os.lstat(before).st_mtime if is_same else now))


def shape_of(tree):
    # type: (str) -> str
    """What decides which files a build makes: the tree's names and links, and CMake's own scripts."""

    def part(path):
        # type: (str) -> str
        if os.path.islink(path):
            return to_text(os.readlink(path))
        return file_sha256(path) if path.endswith(("CMakeLists.txt", ".cmake")) else ""

    return digest_of([[to_text(path[len(tree) :]), part(path)] for path in _files_in(tree)])


def _files_in(tree):
    # type: (str) -> List[str]
    paths = (os.path.join(folder, name) for folder, folders, files in os.walk(tree) for name in folders + files)
    return sorted(path for path in paths if os.path.islink(path) or not os.path.isdir(path))
