"""Gives a host the files that its job still needs, since the job will have no controller."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from ansible import constants

from ..module_utils.files import file_sha256
from ..plugin_utils.downloads import folders
from ..plugin_utils.downloads.sources import parse_source
from ..plugin_utils.hosts import transfers
from ..plugin_utils.job_action import PlannedJobAction
from ..plugin_utils.planning.model import File
from ..plugin_utils.records import Data
from ..plugin_utils.store import bundles


class ActionModule(PlannedJobAction):
    def carry_out(self, arguments: Data) -> Data:
        with TemporaryDirectory(dir=constants.DEFAULT_LOCAL_TMP) as folder:
            return self._deliver([self._packed(file, Path(folder, file.name)) for file in self.job.files])

    def _packed(self, file: File, target: Path) -> File:
        if file.snapshot:
            folders.pack_changes(Path(file.snapshot), self.ask("listed")["held"], target)
        elif file.stored and not self._task.check_mode:
            bundles.pack(file.stored, file.wheels, target)
        return File(file.name, path=str(target)) if file.snapshot or file.stored else file

    def _deliver(self, wanted: list[File]) -> Data:
        on_offer = [file for file in wanted if file.source or Path(file.path).is_file()]
        files = {file.name: file for file in on_offer if all(other.replaces != file.name for other in on_offer)}
        places = self.ask("reserved", files={name: self._checksum(file) for name, file in files.items()})["files"]
        lacking = [name for name, place in places.items() if not place["present"]]
        # These may hold the user's private files.
        modes = {file.name: "0600" for file in self.job.files if file.snapshot or file.stored}
        for name in [] if self._task.check_mode else lacking:
            transfers.send(self, self._on_the_controller(files[name]), places[name]["path"], modes.get(name))
        return {"changed": bool(lacking), "files": places}

    def _checksum(self, file: File) -> str:
        """A commit's comes from the cache, and only an entry that has it shows that it is undamaged."""
        if not file.source:
            return file_sha256(file.path)
        if file.source.get("sha256") or self._task.check_mode:
            return transfers.download_cache(self).checksum_of(parse_source(file.source)) or "unknown"
        return self._on_the_controller(file).name

    def _on_the_controller(self, file: File) -> Path:
        return transfers.fetch(self, transfers.located(self, file.source))[0] if file.source else Path(file.path)
