"""The launcher as one run has it: built when a command first needs it, and served while commands run."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import shutil

from ...errors import FleetError
from ...files import read_text
from ...paths import raw, real
from .. import command_lines
from . import building, outputs
from .desk import Desk

MYPY = False
if MYPY:
    from typing import Callable, Dict, List, Union  # noqa: F401

    from ..command_lines import Call  # noqa: F401
    from ..state_dir import StateDir  # noqa: F401
    from ..tool import Tool  # noqa: F401

SWITCH = "EDGEBUILD_LAUNCHER"


class Launcher:
    def __init__(self, state, run_id, tool, note):
        # type: (StateDir, str, Tool, Callable[[str], None]) -> None
        self._state, self._tool, self._note = state, tool, note
        self._address = "edgebuild-" + run_id
        self._base = ""
        self._jobs = 1
        self._has_failed = False
        self.hook = ""
        # Gives an argument with which a compiler's command is to fail at once, or "".
        self.veto = lambda argv: ""  # type: Callable[[List[str]], str]
        self.desk = Desk(self._address, self._judge, outputs.Outputs(state))

    def variables(self, variables):
        # type: (Dict[str, str]) -> Dict[str, str]
        """Those of a command that is to come through the launcher, as far as this host allows."""
        return building.with_hook(variables, self.hook) if self.serves(variables) else variables

    def serves(self, environment):
        # type: (Dict[str, str]) -> bool
        if environment.get(SWITCH, "").lower() in ("0", "no", "false", "off"):
            return False
        if not (self.hook or self._has_failed):
            names = command_lines.COMPILERS + command_lines.NINJAS + self._tool.wrapper_names
            try:
                self.hook = building.build(self._state.launcher, self._address, names, self._tool.server_starters)
            except FleetError as error:
                self._has_failed = True
                self._note("compiles are only watched, and an evicted one costs a new pass. %s" % error.cause)
        return bool(self.hook)

    def open(self, base, jobs):
        # type: (str, int) -> None
        """Units are named from the folder `base`, and Ninja may start that many `jobs`."""
        self._base, self._jobs = real(base), jobs
        self.desk.open()

    def _judge(self, pid, argv):
        # type: (int, List[str]) -> Union[Call, str]
        directory = real("/proc/%d/cwd" % pid)

        def resolve(program):
            # type: (str) -> str
            return real(os.path.join(directory, program))

        if os.path.basename(argv[0]) in self._tool.wrapper_names:
            return self._tool.call_of(argv, resolve)
        words = command_lines.with_response_files(argv, lambda name: _read_file(resolve(name)))
        call = command_lines.compile_call(words, directory, self._base, self._state.tmp, resolve)
        return self.veto(words) or call or command_lines.jobs_argument(argv, self._jobs)


def tidy(state):
    # type: (StateDir) -> None
    """The run is over, however that came about."""
    outputs.settle(state)
    shutil.rmtree(state.launcher, ignore_errors=True)


def _read_file(path):
    # type: (str) -> str
    """A named pipe would block."""
    return (read_text(raw(path)) or "") if os.path.isfile(raw(path)) else ""
