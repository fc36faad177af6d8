"""Fetches all that a job needs onto the controller, before the host is changed."""

from __future__ import annotations

from pathlib import Path

from ..plugin_utils.action import FleetAction
from ..plugin_utils.downloads.download_cache import add_to_mirror
from ..plugin_utils.hosts import transfers
from ..plugin_utils.planning.model import Job, Needs
from ..plugin_utils.records import Data, from_data


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        job, cuda = from_data(Job, arguments["job"]), from_data(Needs, arguments["needs"]).cuda
        sources = [file.source for file in job.files if file.source]
        sources += [source for archive in (cuda.archives if cuda else ()) for source in archive["sources"]]
        changed = False
        for source in [] if self._task.check_mode else [transfers.located(self, given) for given in sources]:
            cached = transfers.fetch(self, source)[0]
            if arguments["into_mirror"]:
                changed |= add_to_mirror(cached, Path(transfers.mirror_of(self)).expanduser() / source.name)
        return {"changed": changed}
