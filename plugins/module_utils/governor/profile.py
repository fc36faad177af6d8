"""What each unit needed in earlier runs: its memory over its CPU time."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import json
import math
from functools import partial

from ansible.module_utils.common.text.converters import to_bytes

from ..records import NUMBER, TEXT, DamagedFile, has_shape, parse_record, read_or_set_aside
from . import journal
from .forecast import UNFINISHED_GROWTH, plain_peak_mb
from .model import Curve

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, Iterator, List, Optional, Set, Tuple  # noqa: F401

    from .model import Action  # noqa: F401
    from .state_dir import StateDir  # noqa: F401

FORMAT = 1
SLICES = 16
_FIRST_GUESS_MB = 250
_NEGLIGIBLE_MB = 40
# A unit that ends within this share of its usual time was taken from a cache, which says nothing about its compile.
_CACHE_HIT_SHARE = 0.25
_SAME_SIZE = 0.8
_STORED = {"format": int, "heap_mb": int, "units": {TEXT: Curve}}
_STORED_CURVE = {"cpu_s": NUMBER, "mb": [NUMBER], "complete": bool}
_SIZES = {}  # type: Dict[int, int]


class Profile:
    def __init__(self, curves=None, heap_mb=0, compiles=0, overhead=0.0):
        # type: (Optional[Dict[str, Curve]], int, int, float) -> None
        self.curves = curves or {}
        # What the build tool needed for itself, which only its engine uses.
        self.heap_mb = heap_mb
        # How many compiles the build's graph has, and for a whole build, all its CPU time over that of its units.
        self.compiles, self.overhead = compiles, overhead
        self.may_be_cached = False
        # The CPU time of the units that this run has stored.
        self.stored_s = 0.0
        # Units killed in this run that have not finished since.
        self.owed = set()  # type: Set[str]
        self.finished = 0
        # Their hashes, which are smaller than their names.
        self.finished_units = set()  # type: Set[int]
        self.has_news = False
        self._peak_sum_mb = float(sum(max(curve.mb) for curve in self.curves.values()))
        # Compiles of this run that are too small to be stored.
        self._negligible = 0
        self._traces = {}  # type: Dict[int, Tuple[Action, List[Tuple[float, float]]]]

    @property
    def typical_mb(self):
        # type: () -> float
        """The best guess at the peak of a unit that was never seen."""
        return (self._peak_sum_mb + _FIRST_GUESS_MB) / (len(self.curves) + self._negligible + 1)

    def count_compiles(self, count):
        # type: (int) -> None
        """The profile of a whole build is not that of a much larger one."""
        self.overhead *= not 0 < self.compiles < _SAME_SIZE * count
        self.has_news |= count != self.compiles
        self.compiles = count

    def observe(self, actions):
        # type: (Iterable[Action]) -> None
        """Follow the running actions. One that is gone has finished, unless it was cut short or abandoned."""
        ended, self._traces = self._traces, {}
        for action in actions:
            points = ended.pop(action.id, (action, []))[1]
            # Points at most 2% apart in CPU time keep a trace short, however long the compile takes.
            if len(points) > 1 and action.cpu_s <= 1.02 * points[-2][0]:
                points[-1] = (action.cpu_s, max(points[-1][1], action.mb))
            else:
                points.append((action.cpu_s, action.mb))
            self._traces[action.id] = (action, points)
        for action, points in ended.values():
            self.finished += 1
            self.finished_units.add(hash(action.unit))
            self.owed.discard(action.unit)
            self._store(action, curve_from(points, complete=True))

    def cut_short(self, action, has_outgrown=False):
        # type: (Action, bool) -> None
        """The action is being evicted, so it needs more than it has now. It `has_outgrown` the RAM even alone."""
        points = self._traces.pop(action.id, (action, [(action.cpu_s, action.mb)]))[1]
        curve, known = curve_from(points, complete=False), self.curves.get(action.unit)
        if action.unit and not action.can_redo:
            self.owed.add(action.unit)
        if known is None or max(curve.mb) > max(known.mb):
            self._store(action, curve)
        if has_outgrown:
            plain_mb = int(UNFINISHED_GROWTH * action.mb)
            self._put(action.unit, self.curves.get(action.unit, curve)._replace(plain_mb=plain_mb))

    def abandon(self, action_id):
        # type: (int) -> None
        self._traces.pop(action_id, None)

    def killed_by_another(self, unit):
        # type: (str) -> None
        """Take back that a unit has finished."""
        if unit in self.curves:
            self.owed.add(unit)
            self._put(unit, self.curves[unit]._replace(complete=False))

    def abandon_running(self):
        # type: () -> None
        self._traces = {}

    def dumps(self):
        # type: () -> str
        return "".join(self.pieces())

    def pieces(self):
        # type: () -> Iterator[str]
        """Unit by unit: all at once, a large build's would take more memory than the rest of the supervisor."""
        yield '{"format":%d,"heap_mb":%d,' % (FORMAT, self.heap_mb)
        yield '"compiles":%d,"overhead":%.2f,"units":{' % (self.compiles, self.overhead)
        for number, (unit, curve) in enumerate(self.curves.items()):
            fields = {name: value for name, value in curve._asdict().items() if value or name != "plain_mb"}
            yield ("," if number else "") + json.dumps({unit: fields}, separators=(",", ":"))[1:-1]
        yield "}}"

    def _store(self, action, curve):
        # type: (Action, Curve) -> None
        known = self.curves.get(action.unit)
        if known and self.may_be_cached and curve.complete and curve.cpu_s < _CACHE_HIT_SHARE * known.cpu_s:
            return
        if known and (action.is_sparing or not curve.complete):
            curve = curve._replace(plain_mb=plain_peak_mb(known) if action.is_sparing else known.plain_mb)
        if action.unit and (known or max(curve.mb) > _NEGLIGIBLE_MB):
            self._put(action.unit, curve)
            self.stored_s += curve.cpu_s * curve.complete
        elif action.can_redo and curve.complete:
            self._negligible += 1
            self._peak_sum_mb += _NEGLIGIBLE_MB

    def _put(self, unit, curve):
        # type: (str, Curve) -> None
        known = self.curves.get(unit)
        self._peak_sum_mb += max(curve.mb) - (max(known.mb) if known else 0)
        self.curves[unit], self.has_news = curve, True


def curve_from(points, complete):
    # type: (List[Tuple[float, float]], bool) -> Curve
    total_s = max(points[-1][0], 0.01)
    slices = [0] * SLICES
    for cpu_s, mb in points:
        index = min(int(cpu_s / total_s * SLICES), SLICES - 1)
        slices[index] = max(slices[index], int(math.ceil(mb)))
    for index in reversed(range(SLICES - 1)):
        slices[index] = slices[index] or slices[index + 1]
    return _compact(Curve(round(total_s, 2), slices, complete, 0))


def read(state):
    # type: (StateDir) -> Profile
    """A missing or damaged profile only costs speed."""
    warn = partial(journal.warn, state.journal)
    stored = read_or_set_aside(state.profile, _STORED, warn, FORMAT, _curve_or_mapping)
    return _profile_of(stored) if stored else Profile()


def loads(text):
    # type: (Optional[str]) -> Profile
    """For those who only look: a damaged profile reads as an empty one."""
    try:
        stored = parse_record(to_bytes(text or ""), _STORED, "The memory profile", "", FORMAT, _curve_or_mapping)
    except DamagedFile:
        return Profile()
    return _profile_of(stored)


def _profile_of(stored):
    # type: (Dict[str, Any]) -> Profile
    extent = stored if has_shape(stored, {"compiles": int, "overhead": NUMBER}) else {}
    return Profile(stored["units"], stored["heap_mb"], extent.get("compiles", 0), extent.get("overhead", 0.0))


def _curve_or_mapping(fields):
    # type: (Dict[str, Any]) -> Any
    if has_shape(fields, _STORED_CURVE) and fields["mb"] and fields["cpu_s"] > 0:
        plain_mb = fields["plain_mb"] if has_shape(fields, {"plain_mb": NUMBER}) else 0
        return _compact(Curve(fields["cpu_s"], fields["mb"], fields["complete"], plain_mb))
    return fields


def _compact(curve):
    # type: (Curve) -> Curve
    """Curves share their numbers, which halves a large profile."""
    return curve._replace(mb=[_SIZES.setdefault(mb, mb) for mb in curve.mb])
