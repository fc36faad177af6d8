"""Unpacks the CUDA toolkit and the cuDNN that a host lacks, and checks the outcome. The task becomes root."""

from __future__ import annotations

from ..module_utils.errors import FleetError
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts import transfers
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.planning.model import Needs
from ..plugin_utils.records import Data, from_data
from ..plugin_utils.tools.cuda_request import Request
from ..plugin_utils.tools.cuda_supply import supply_for


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        needs = from_data(Needs, arguments["needs"])
        if not (cuda := needs.cuda) or not (cuda.archives or cuda.packages) or self._task.check_mode:
            return {"changed": bool(cuda and cuda.archives)}
        changed = [self._unpack(archive, cuda.downloads, needs) for archive in cuda.archives]
        with acting_as(self, None):
            board = self.call("edgebuild.fleet.board_facts")["ansible_facts"]["board"]
        supply = supply_for(board, from_data(Request, cuda.request))
        if missing := supply.packages + [archive.label for archive in supply.archives]:
            raise FleetError(
                f"The host still lacks {' and '.join(missing)}.",
                "Reinstall that, and set packages_manage if it is off.",
            )
        return {"changed": any(changed), "ansible_facts": {"board": board}}

    def _unpack(self, archive: Data, folder: str, needs: Needs) -> bool:
        copies: list[str] = []
        try:
            with acting_as(self, needs.user):
                for source in (transfers.located(self, given) for given in archive["sources"]):
                    cached = transfers.fetch(self, source)[0]
                    options = {"path": f"{folder}/{source.name}", "state": "reserved", "sha256": cached.name}
                    copies.append((reserved := self.call("edgebuild.fleet._own_path", **options))["path"])
                    if not reserved["present"]:
                        transfers.send(self, cached, reserved["path"])
            options = {name: archive[name] for name in ("kind", "version", "path")}
            return bool(self.call("edgebuild.fleet._cuda_unpack", archives=copies, **options)["changed"])
        finally:
            with acting_as(self, needs.user):
                for copy in copies:
                    self.call("edgebuild.fleet._own_path", path=copy, state="absent")
