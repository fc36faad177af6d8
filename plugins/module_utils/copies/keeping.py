"""The copies in a build_dir: whose they are, and what of them is ours."""

from __future__ import absolute_import, division, print_function

import hashlib
import os

from ..files import expand, make_dirs
from ..ledger import Ledger
from ..paths import raw
from .entries import COPIES, OWN, Folders

MYPY = False
if MYPY:
    from typing import Dict, List, Optional  # noqa: F401


def claim(folders, hosts):
    # type: (Folders, List[str]) -> None
    """For these inventory hosts, whose status.yml, stop.yml and clean.yml then concern it."""
    make_dirs(folders.path, 0o700)
    Ledger(folders.path).claim([OWN], "Move it away, or set this machine's build_dir to a folder of its own.")
    for folder in (folders.hosts, folders.incoming):
        make_dirs(folder)
    for host in hosts:
        open(_mark(folders, host), "w").close()


def copies_in(build_dir, hosts=None):
    # type: (str, Optional[List[str]]) -> Dict[str, str]
    """The folder of each that serves one of the `hosts`, with the first such host. Without hosts, all."""
    found = {}
    for folders in map(Folders, expand(build_dir, COPIES + "/*")):
        served = [host for host in hosts or [] if os.path.exists(_mark(folders, host))]
        if served or (hosts is None and not os.path.islink(folders.path) and os.path.isdir(folders.path)):
            found[folders.path] = "".join(served[:1])
    return found


def _mark(folders, host):
    # type: (Folders, str) -> str
    return os.path.join(folders.hosts, hashlib.sha256(raw(host)).hexdigest()[:16])
