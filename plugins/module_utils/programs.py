"""Runs a program to its end. It needs no module, so it also serves a detached job and the controller."""

from __future__ import absolute_import, division, print_function

import os
import subprocess
from collections import namedtuple

from ansible.module_utils.common.text.converters import to_native

from .errors import FleetError
from .paths import raw

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

Ending = namedtuple("Ending", "status output errors")
_CANNOT_RUN = 127
_SHOWN = 800
# A user's PATH often lacks these, and so may root's under sudo.
_SYSTEM_FOLDERS = ["/sbin", "/usr/sbin", "/usr/local/sbin"]


def locate(name, search_path=None):
    # type: (str, Optional[str]) -> Optional[str]
    """The program of that name on the PATH, or among the system's own."""
    folders = (search_path or os.environ.get("PATH", os.defpath)).split(os.pathsep) + _SYSTEM_FOLDERS
    paths = [os.path.join(folder, name) for folder in folders if os.path.isabs(folder)]
    return next((path for path in paths if os.path.isfile(raw(path)) and os.access(raw(path), os.X_OK)), None)


def require(name):
    # type: (str) -> str
    """For a program whose failure is an answer, and must not be confused with its absence."""
    path = locate(name)
    if not path:
        raise FleetError("%s is not installed." % name, "Install it and run again.")
    return path


def attempt(argv, folder=None, variables=None, answer=""):
    # type: (List[str], Optional[str], Optional[Dict[str, str]], str) -> Ending
    """A program that is missing, or is for another CPU, ends as it would in a shell. `answer` is its input."""
    environment = {raw(name): raw(value) for name, value in dict(os.environ, **(variables or {})).items()}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)  # type: Dict[str, Any]
    program = argv[0] if "/" in argv[0] else locate(argv[0], (variables or {}).get("PATH"))
    if not program:
        return Ending(_CANNOT_RUN, "", "%s is not installed" % argv[0])
    words = [raw(word) for word in [program] + list(argv[1:])]
    try:
        process = subprocess.Popen(words, cwd=folder and raw(folder), env=environment, close_fds=True, **pipes)
    except OSError as error:
        return Ending(_CANNOT_RUN, "", "%s: %s" % (argv[0], error.strerror))
    texts = [to_native(text, errors="surrogate_or_replace") for text in process.communicate(raw(answer))]
    return Ending(process.returncode, *texts)


def run(argv, failure="", remedy="", **options):
    # type: (List[str], str, str, **Any) -> str
    """The program's output. Where it fails, the cause is `failure` and the end of what it said."""
    ending = attempt(argv, **options)
    if ending.status:
        said = (ending.errors or ending.output).strip()[-_SHOWN:] or "exit status %d" % ending.status
        raise FleetError("%s: %s." % (failure or os.path.basename(argv[0]) + " failed", said.rstrip(".")), remedy)
    return str(ending.output)
