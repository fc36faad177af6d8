"""Unpacking a source or a result."""

from __future__ import absolute_import, division, print_function

import os
import stat
import zipfile

from . import programs
from .errors import FleetError

MYPY = False
if MYPY:
    from typing import Any, List  # noqa: F401


def unpack(archive, folder, members):
    # type: (str, str, List[str]) -> None
    """A zip file, a wheel, or whatever tar reads. `members` are folders or files in it; none means all."""
    if archive.endswith((".zip", ".whl")):
        _unzip(archive, folder, tuple(member.rstrip("/") + "/" for member in members) or ("",))
        return
    programs.run(["tar", "-xf", archive, "-C", folder, "--no-same-owner", "--"] + members, "Cannot unpack " + archive)


def _unzip(archive, folder, prefixes):
    # type: (str, str, Any) -> None
    try:
        with zipfile.ZipFile(archive) as opened:
            for entry in opened.infolist():
                if (entry.filename + "/").startswith(prefixes):
                    path = opened.extract(entry, folder)
                    if entry.external_attr >> 16 & stat.S_IXUSR:
                        os.chmod(path, 0o755)
    except (zipfile.error, EnvironmentError) as error:
        raise FleetError("Cannot unpack %s: %s" % (archive, error))
