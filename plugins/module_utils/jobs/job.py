"""What every step of a running job can use: its files, its commands, and the record of the steps before."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
from functools import partial

from ansible.module_utils.common.text.converters import to_native

from ..errors import FleetError
from ..files import file_sha256, write_atomically
from ..governor import command_job, journal
from ..ledger import Ledger
from ..records import TEXT, read_or_set_aside, sealed
from ..rehearsal.findings import Findings

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Set  # noqa: F401

    from ..governor.state_dir import StateDir  # noqa: F401
    from ..governor.supervisor import Supervisor  # noqa: F401

    Step = Dict[str, Any]

_SHAPE = {"format": int, "steps": {TEXT: {"made_from": TEXT, "version": TEXT}}}


class StepRecord:
    """What each step was made from, which is empty until it has finished, and the run that last changed its output."""

    def __init__(self, state, warn):
        # type: (StateDir, Callable[[str], None]) -> None
        self._path = os.path.join(state.path, "steps.json")
        self._steps = (read_or_set_aside(self._path, _SHAPE, warn) or {"steps": {}})["steps"]

    def has(self, name):
        # type: (str) -> bool
        return name in self._steps

    def made_from(self, name):
        # type: (str) -> str
        return to_native(self._steps[name]["made_from"]) if self.has(name) else ""

    def versions(self, names):
        # type: (List[str]) -> List[str]
        return [to_native(self._steps[name]["version"]) if self.has(name) else "" for name in names]

    def write(self, name, made_from, version):
        # type: (str, str, str) -> None
        self._steps[name] = {"made_from": made_from, "version": version}
        write_atomically(self._path, sealed({"format": 1, "steps": self._steps}))


class Job:
    def __init__(self, supervisor, request):
        # type: (Supervisor, Dict[str, Any]) -> None
        self.supervisor = supervisor
        self.key = request["key"]
        self.proxy = request["proxy"]
        self.cache_url = request["cache_url"]
        self.warn = partial(journal.warn, supervisor.state.journal)
        self.record = StepRecord(supervisor.state, self.warn)
        self.findings = Findings(supervisor, request)
        # Source trees that an earlier step has found unfit to build in.
        self.spent_trees = set()  # type: Set[str]
        self._files = request["files"]

    def has_file(self, name):
        # type: (str) -> bool
        return name in self._files

    def file(self, name):
        # type: (str) -> str
        """The path of one that the controller delivered, perhaps hours ago."""
        found = self._files.get(name)
        if not (found and os.path.isfile(found["path"]) and file_sha256(found["path"]) == found["sha256"]):
            raise FleetError("The download %s was changed or removed." % name, "Run the same command again.")
        return str(found["path"])

    def discard(self, name):
        # type: (str) -> None
        """Frees the space of a delivered file, unless it was there before."""
        if self.has_file(name):
            folder, own_name = os.path.split(self._files[name]["path"])
            Ledger(folder).remove(own_name)

    def with_proxy(self, request):
        # type: (Dict[str, Any]) -> Dict[str, Any]
        return dict(request, environment=dict(self.proxy, **request["environment"]))

    def run_command(self, request):
        # type: (Dict[str, Any]) -> None
        command_job.run(self.supervisor, request)

    def begin(self, name):
        # type: (str) -> None
        self.record.write(name, "", self.supervisor.run_id)

    def finish(self, name, made_from, version=None):
        # type: (str, str, Optional[str]) -> None
        self.record.write(name, made_from, version or self.supervisor.run_id)
