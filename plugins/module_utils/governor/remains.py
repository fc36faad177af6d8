"""Keeps make from building on what an evicted recipe has left. It may ignore the error, or keep the target."""

from __future__ import absolute_import, division, print_function

import os
import re
import stat

from ..files import read_text, set_aside
from ..paths import real
from . import signals

MYPY = False
if MYPY:
    from typing import Dict, Iterable, List, Tuple  # noqa: F401

    from .procfs import Process  # noqa: F401
    from .tree import Tree  # noqa: F401


def evict_recipe(family, tree):
    # type: (List[Process], Tree) -> Dict[str, str]
    """The family is held. Its files are moved first, since make carries on as soon as it has ended. Says where to."""
    inherited = _files_being_written(tree.own + tree.others)
    moved = {}
    for identity, path in _files_being_written(family).items():
        # Nothing proves that the recipe made the file: it may have sought to the end of one of the user's.
        if identity not in inherited:
            try:
                moved[path] = set_aside(path, "evicted")
            except OSError:  # It has no name any more, or the folder is not this user's.
                pass
    for make in [one for one in tree.others if one.pid == family[0].parent and one.name.endswith("make")]:
        # A command of $(shell) writes into a pipe of its own, and make would take half its output for the whole.
        if _output_of(family[0]).startswith("pipe:") and _output_of(family[0]) != _output_of(make):
            signals.terminate([make])
    signals.evict(family)
    return moved


def _output_of(process):
    # type: (Process) -> str
    return os.path.basename(real("/proc/%d/fd/1" % process.pid))


def _files_being_written(processes):
    # type: (Iterable[Process]) -> Dict[Tuple[int, int], str]
    """Those that are open for writing at their end. A log that is appended to is none, nor is a lock file."""
    found = {}
    for folder in ["/proc/%d" % process.pid for process in processes]:
        try:
            for number in os.listdir(folder + "/fd"):
                status, about = os.stat("%s/fd/%s" % (folder, number)), read_text("%s/fdinfo/%s" % (folder, number))
                match = re.match(r"pos:\s*(\d+)\nflags:\s*(\d+)(?![\s\S]*\nlock:)", about or "")
                is_written = match and int(match.group(2), 8) & (os.O_WRONLY | os.O_RDWR | os.O_APPEND) == os.O_WRONLY
                if match and is_written and stat.S_ISREG(status.st_mode) and int(match.group(1)) == status.st_size:
                    found[status.st_dev, status.st_ino] = real("%s/fd/%s" % (folder, number))
        except OSError:  # The process has ended, or is another user's.
            pass
    return found
