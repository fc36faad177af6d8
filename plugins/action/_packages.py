"""Installs the system packages that are missing. The task becomes root, which is used only then."""

from __future__ import annotations

from pathlib import Path

from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts import transfers
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.inventory.settings import proxy_of
from ..plugin_utils.planning.model import Packages
from ..plugin_utils.records import Data, from_data

_MODULE = "edgebuild.fleet.system_packages"
# On the disk, since /tmp may be in RAM. Always the same, so that the next run clears what an interrupted one left.
_MIRROR = "/var/cache/edgebuild-packages"


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        wanted = from_data(Packages, arguments["packages"])
        if not (values.flag(wanted.manage, "packages_manage") and wanted.names):
            return {"changed": False}
        with acting_as(self, None):
            found = self.predict(_MODULE, names=wanted.names)
        if self._task.check_mode or not found.get("missing"):
            return found
        options = {"names": found["missing"], "lock_timeout": wanted.lock_timeout}
        if not wanted.mirror:
            return self.call(_MODULE, **options, proxy=proxy_of(self.variable))
        self.call("edgebuild.fleet._own_path", path=_MIRROR, state="empty")
        try:
            transfers.send(self, Path(self._find_needle("files", wanted.mirror)), archive := f"{_MIRROR}/packages.tar")
            self.call(
                "ansible.legacy.unarchive", src=archive, dest=_MIRROR, remote_src=True, extra_opts=["--no-same-owner"]
            )
            return self.call(_MODULE, **options, repository=_MIRROR)
        finally:
            self.call("edgebuild.fleet._own_path", path=_MIRROR, state="absent")
