"""Short commands on files of the rehearsal's own, with the build's variables."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import sys

from .. import programs
from ..diagnosis.engine import diagnose
from ..files import make_dirs
from ..governor.failures import failure

MYPY = False
if MYPY:
    from typing import Dict, List, Optional  # noqa: F401

    from ..errors import FleetError  # noqa: F401
    from ..governor.supervisor import Supervisor  # noqa: F401

_LAST_LINES = 3


class Failed:
    def __init__(self, status, said):
        # type: (int, str) -> None
        self.status, self.said = status, said

    def because(self, cause):
        # type: (str) -> FleetError
        lines = self.said.strip().splitlines()
        found = diagnose(lines)
        return failure(cause, dict(found, evidence=found["evidence"] or lines[-_LAST_LINES:]))


class Trial:
    def __init__(self, supervisor, environment):
        # type: (Supervisor, Dict[str, str]) -> None
        self._supervisor, self._folder = supervisor, os.path.join(supervisor.state.tmp, "rehearsal")
        own = {"TMPDIR": self._folder, "CCACHE_DISABLE": "1", "LC_ALL": "C", "PYTHONDONTWRITEBYTECODE": "1"}
        self.environment = dict(environment, **own)

    def write(self, name, text):
        # type: (str, str) -> str
        make_dirs(self._folder)
        with open(os.path.join(self._folder, name), "w") as stream:
            stream.write(text)
        return stream.name

    def ask(self, argv, folder=None, variables=None, answer=""):
        # type: (List[str], Optional[str], Optional[Dict[str, str]], str) -> programs.Ending
        make_dirs(self._folder)
        self._supervisor.heed_stop()
        return programs.attempt(argv, folder or self._folder, dict(self.environment, **(variables or {})), answer)

    def run(self, argv, folder=None, variables=None):
        # type: (List[str], Optional[str], Optional[Dict[str, str]]) -> Optional[Failed]
        ending = self.ask(argv, folder, variables)
        if not ending.status:
            return None
        said = self._supervisor.log.secrets.hide(ending.output + ending.errors)
        self._supervisor.note("a trial of %s failed:" % os.path.basename(argv[0]))
        sys.stderr.write(said)
        return Failed(ending.status, said)
