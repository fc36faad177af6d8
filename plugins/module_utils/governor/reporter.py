"""Keeps the progress file, which is all that a watcher sees of a running job."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

from ..records import NUMBER, TEXT, DamagedFile, read_record, sealed
from .thermal import read_heat
from .timeline import Point, Timeline

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401

    from .model import Decision, Sample  # noqa: F401

_PROGRESS_BYTES = 512
# Some sensors sit on a slow bus.
_HEAT_EVERY_S = 10
_PROGRESS = dict(dict.fromkeys(("elapsed_s", "running", "held", "memory_mb", "swap_mb"), NUMBER), stage=TEXT)


def read_progress(path):
    # type: (str) -> Dict[str, Any]
    """A reader may meet it half written, so damage is no news."""
    try:
        progress = read_record(path, _PROGRESS, "") or {}
    except DamagedFile:
        return {}
    return progress if ("done" in progress) == ("total" in progress) else {}


class Reporter:
    def __init__(self, path, started_at):
        # type: (str, float) -> None
        self.progress = {}  # type: Dict[str, Any]
        self.throttled_s = 0.0
        self.timeline = Timeline()
        self._file = open(path, "w")  # noqa: SIM115
        self._started_at = self._heat_read_at = started_at
        self._heat = read_heat()

    def report(self, sample, decision):
        # type: (Sample, Decision) -> None
        if sample.time >= self._heat_read_at + _HEAT_EVERY_S:
            self._heat = read_heat()
            self.throttled_s += (sample.time - self._heat_read_at) * self._heat.throttled
            self._heat_read_at = sample.time
        self.progress.update(
            self._heat._asdict(),
            elapsed_s=int(sample.time - self._started_at),
            running=len(decision.run) + len(decision.start),
            waiting=len(sample.waiting) - len(decision.start),
            held=len(sample.actions) - len(decision.run) - len(decision.evict),
            memory_mb=int(sample.resident_mb),
            swap_mb=int(sample.swapped_mb),
        )
        self.timeline.add(Point(*(self.progress.get(name) or 0 for name in Point._fields)))
        total, since_s = self.progress.get("total") or 0, self.progress.get("pass_began_s", 0)
        self.progress["left_s"] = self.timeline.time_left_s(total, since_s)
        # In place: replacing a file makes ext4 write it out, which would wear an SD card and could block.
        self._file.seek(0)
        self._file.write(sealed(self.progress).ljust(_PROGRESS_BYTES))
        self._file.flush()
