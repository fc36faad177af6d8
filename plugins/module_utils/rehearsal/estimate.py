"""How long a build's compile takes on a given builder, by its memory profile. Pure."""

from __future__ import absolute_import, division, print_function

from ..sizes import format_size

MYPY = False
if MYPY:
    from typing import Dict, List, Optional  # noqa: F401

    from ..governor.model import Curve  # noqa: F401
    from ..governor.profile import Profile  # noqa: F401

_LEAST_TO_COMPARE_S = 20
_LEAST_UNITS = 3


def seconds(curves, overhead, cores, room_mb):
    # type: (List[Curve], float, int, float) -> float
    """Cores or memory bound it, whichever is scarcer. `overhead` is all CPU time over that of the units."""
    on_cores = sum(curve.cpu_s for curve in curves) * overhead / cores
    # The governor overlaps one unit's peak with another's start, though not perfectly.
    in_memory = sum(curve.cpu_s * min(1.0, (_mean(curve.mb) + max(curve.mb)) / 2 / room_mb) for curve in curves)
    return float(max(on_cores, in_memory, max(curve.cpu_s for curve in curves)))


def speed(before, now):
    # type: (Dict[str, Curve], Dict[str, Curve]) -> float
    """How many times as long the units that have run again took, where that says anything."""
    again = [unit for unit in before if before[unit].complete and now[unit].complete and now[unit] != before[unit]]
    then_s, now_s = (sum(curves[unit].cpu_s for unit in again) for curves in (before, now))
    return now_s / then_s if len(again) >= _LEAST_UNITS and max(then_s, now_s) >= _LEAST_TO_COMPARE_S else 1.0


def words(profile, cores, room_mb, units=None, slowness=1.0):
    # type: (Profile, int, float, Optional[List[str]], float) -> str
    """Or "". `units` are the build's compiles, where they are known."""
    known = {unit: curve for unit, curve in profile.curves.items() if curve.complete}
    compiles = [known[unit] for unit in (known if units is None else units) if unit in known]
    count, room_mb = profile.compiles if units is None else len(units), max(room_mb, 1)
    where = "on %d core%s with %s for compiles" % (cores, "s" * (cores > 1), format_size(room_mb))
    if profile.overhead and compiles:
        # A whole profile lacks only what is too small to be stored, and `overhead` has that.
        curves = compiles + [known[unit] for unit in known if units and not unit.endswith(".o")]
        time_s = seconds(curves, profile.overhead, cores, room_mb) * slowness
        basis = "the memory profile of a whole build"
        basis += ", and on this host's taking %.1f times as long over some" % slowness * (slowness != 1)
        return "The whole compile takes about %s %s. This rests on %s." % (_span(time_s), where, basis)
    if count and len(compiles) >= _LEAST_UNITS:
        time_s = seconds(compiles * max(1, int(round(count / len(compiles)))), 1.0, cores, room_mb)
        basis = "only %d of its %d compiles, so it may be several times off" % (min(len(compiles), count), count)
        return "The whole compile takes very roughly %s %s. This rests on %s." % (_span(time_s), where, basis)
    return ""


def _mean(values):
    # type: (List[int]) -> float
    return sum(values) / len(values)


def _span(time_s):
    # type: (float) -> str
    if time_s < 90:
        return "%d s" % max(time_s, 1)
    if time_s < 90 * 60:
        return ("%.1f min" if time_s < 600 else "%.0f min") % (time_s / 60)
    return "%.1f h" % (time_s / 3600)
