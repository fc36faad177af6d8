"""Tells the module which checksums are those of our downloads."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.action import FleetAction
from ..plugin_utils.downloads.download_cache import DownloadCache
from ..plugin_utils.hosts import uploads
from ..plugin_utils.pins import shipped_checksums


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {"path": {"type": "str", "required": True}}

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not self._task.check_mode:
            root = self._remote_expand_user(arguments["path"])
            uploads.sweep_host(self, [f"{root}/downloads", f"{root}/tools/jdk"])
        pins = shipped_checksums()
        # On the controller itself, a file that went into the cache may be the user's original.
        if self._connection.transport.rpartition(".")[2] != "local":
            pins |= DownloadCache(str(self.variable("build_download_cache") or "").strip()).checksums()
        return self.call("edgebuild.fleet._build_space", path=arguments["path"], pins=sorted(pins))
