"""What has happened to a result on this host, in a file beside its prefixes.

`course` is the last rollout or rollback that reached this host, as the controller put it. `pending` says where the
links were before a move whose after-install tasks have yet to pass.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import json
import os

from ..artifacts.layout import OURS
from ..errors import FleetError
from ..files import make_dirs, write_atomically
from ..records import TEXT, DamagedFile, read_record, sealed

FILE = OURS + "history.json"
_MOST_EVENTS = 20
_EVENT = {"at": TEXT, "what": TEXT, "version": TEXT, "before": TEXT}
_SHAPE = {"format": int, "course": dict, "pending": dict, "events": [_EVENT]}


class History:
    def __init__(self, folder):
        # type: (str) -> None
        """A damaged one starts afresh. The other hosts of the group know its course."""
        self._path, self.fault = os.path.join(folder, FILE), ""
        try:
            record = read_record(self._path, _SHAPE, "") or {}
        except DamagedFile as error:
            record, self.fault = {}, error.cause
        self.course, self.pending = record.get("course", {}), record.get("pending", {})
        self.events = record.get("events", [])
        self._saved = self._text()

    def add(self, at, what, version, before=""):
        # type: (str, str, str, str) -> None
        self.events = (self.events + [{"at": at, "what": what, "version": version, "before": before}])[-_MOST_EVENTS:]

    def save(self):
        # type: () -> None
        if self._text() == self._saved and not self.fault:
            return
        try:
            make_dirs(os.path.dirname(self._path))
            write_atomically(self._path, self._text())
        except EnvironmentError as error:
            raise no_room(self._path, error)
        self._saved, self.fault = self._text(), ""

    def _text(self):
        # type: () -> str
        record = {"format": 1, "course": self.course, "pending": self.pending, "events": self.events}
        return json.dumps(json.loads(sealed(record)), indent=2, sort_keys=True) + "\n"


def no_room(path, error):
    # type: (str, EnvironmentError) -> FleetError
    remedy = "Check artifacts_dir and its free space. clean.yml with -e clean_keep=2 removes old versions."
    return FleetError("Cannot write %s: %s." % (path, error.strerror), remedy)
