"""Fetch on the controller, then copy to the host: old boards lack modern TLS, and some have no route out."""

from __future__ import annotations

from pathlib import Path

from ..plugin_utils.action import FleetAction
from ..plugin_utils.downloads.download_cache import add_to_mirror
from ..plugin_utils.downloads.sources import Source
from ..plugin_utils.hosts import transfers
from ..plugin_utils.records import Data


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {
        "source": {"type": "raw", "required": True},
        "dest": {"type": "str"},
        "mode": {"type": "raw"},
        "into_mirror": {"type": "bool", "default": False},
    }

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        source, cache = transfers.located(self, arguments["source"]), transfers.download_cache(self)
        if arguments["dest"]:
            return self._deliver(source, self._remote_expand_user(arguments["dest"]), arguments)
        if self._task.check_mode:
            entry = cache.find(source)
            return _result(entry is None, cache.checksum_of(source), entry)
        entry, fetched = transfers.fetch(self, source)
        if arguments["into_mirror"]:
            fetched = add_to_mirror(entry, Path(transfers.mirror_of(self)).expanduser() / source.name)
        return _result(fetched, entry.name, entry)

    def _deliver(self, source: Source, dest: str, arguments: Data) -> Data:
        cache = transfers.download_cache(self)
        entry, mode = cache.find(source), arguments["mode"]
        checksum = cache.checksum_of(source)
        # A commit's checksum comes from the cache, and only an entry that has it shows that it is undamaged.
        if not (source.sha256 or entry or self._task.check_mode):
            entry = transfers.fetch(self, source)[0]
            checksum = entry.name
        if transfers.checksum_at(self, dest) == (checksum or ""):
            changed = mode is not None and transfers.on_host(self, "file", path=dest, mode=mode)["changed"]
            return dict(_result(changed, checksum, entry), dest=dest)
        if not self._task.check_mode:
            entry = entry or transfers.fetch(self, source)[0]
            checksum = entry.name
            transfers.send(self, entry, dest, mode)
        return dict(_result(True, checksum, entry), dest=dest)


def _result(changed: bool, checksum: str | None, entry: Path | None) -> Data:
    return {"changed": changed, "sha256": checksum, "cached": str(entry) if entry else None}
