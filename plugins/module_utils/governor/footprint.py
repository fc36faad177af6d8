"""How much memory a family of processes takes, with a shared page counted once. Pure.

Resident sizes cost nothing to read, but count a page once for each process that maps it. A census is exact, but walks
every page. So a census is taken seldom, and what it saved is believed only as far as nothing can have undone it.
"""

from __future__ import absolute_import, division, print_function

from collections import namedtuple

from .procfs import HUGE_PAGE_MB, PAGE_MB

MYPY = False
if MYPY:
    from typing import List, Optional, Tuple  # noqa: F401

    from .procfs import Process, Sharing  # noqa: F401

#   members: each process as it was then, with its Sharing
Census = namedtuple("Census", "time members")
#   mb: at most this
#   doubt_mb: how much less a new census could find, of pages that the family shares with itself
Footprint = namedtuple("Footprint", "mb doubt_mb")

NO_CENSUS = Census(0, [])
# A process outside the family may stop sharing at any time, unseen.
_CENSUS_LASTS_S = 5
# More than a compiler's driver and wrappers take, so that a plain compile needs no census.
_TOLERATED_MB = 48
# A census then follows only on a tenth as many page faults as it walks pages, and costs less than they did.
_TOLERATED_SHARE = 0.1


def census_of(readings, now):
    # type: (List[Tuple[Process, Sharing]], float) -> Census
    """With the sizes that the census itself saw. What a process freed just before would otherwise pass for shared."""
    return Census(now, [(process._replace(rss_mb=sharing.resident_mb), sharing) for process, sharing in readings])


def estimate(family, census, now):
    # type: (List[Process], Census, float) -> Footprint
    present = {(process.pid, process.has_executed): process for process in family}
    total_mb = gained_mb = sum(process.rss_mb for process in family)
    saved_mb = lost_mb = 0.0
    for before, sharing in census.members:
        process = present.get((before.pid, before.has_executed))
        saved_mb += before.rss_mb - sharing.proportional_mb
        lost_mb += _unshared_mb(before, sharing, process if now < census.time + _CENSUS_LASTS_S else None)
        gained_mb -= min(before.rss_mb, process.rss_mb) if process else 0
    lost_mb = min(lost_mb, saved_mb)
    mb = max(0, total_mb - saved_mb + lost_mb)
    largest_mb = max([0] + [process.rss_mb for process in family])
    return Footprint(mb, min(mb - largest_mb, lost_mb + gained_mb))


def needs_census(footprint):
    # type: (Footprint) -> bool
    return footprint.doubt_mb > max(_TOLERATED_MB, _TOLERATED_SHARE * footprint.mb)


def shared_much(census):
    # type: (Census) -> bool
    return sum(sharing.shared_mb for dummy, sharing in census.members) > _TOLERATED_MB


def with_own_memory(family):
    # type: (List[Process]) -> List[Process]
    """Between vfork and exec, a child has its waiting parent's very memory, and even a census shows it twice."""
    waiting = {(process.pid, process.rss_mb) for process in family if process.state == "D"}
    return [process for process in family if process.has_executed or (process.parent, process.rss_mb) not in waiting]


def swapped_mb(sizes):
    # type: (List[Tuple[Process, float]]) -> float
    """Before Linux 4.3 nothing tells which swapped pages are shared. A fork is taken to have its parent's."""
    by_pid = {process.pid: mb for process, mb in sizes}
    return sum(mb if process.has_executed else max(0, mb - by_pid.get(process.parent, 0)) for process, mb in sizes)


def _unshared_mb(before, sharing, process):
    # type: (Process, Sharing, Optional[Process]) -> float
    """The most that a process can have stopped sharing: by ending, by unmapping, or by a write, which is a fault."""
    most_mb = max(sharing.shared_mb, before.rss_mb - sharing.proportional_mb)
    if process is None:
        return most_mb
    faults = process.faults - before.faults
    copied_mb = min(sharing.writable_mb, faults * PAGE_MB + min(sharing.huge_mb, faults * HUGE_PAGE_MB))
    return min(most_mb, copied_mb + max(0, before.rss_mb - process.rss_mb))
