"""The errors with which a job ends. Pure."""

from __future__ import absolute_import, division, print_function

from ..diagnosis.engine import for_kind
from ..errors import FleetError
from ..sizes import format_size
from .forecast import UNFINISHED_GROWTH
from .policy import usable_mb

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Sequence  # noqa: F401

    from .model import Sample  # noqa: F401

LONGEST_EVIDENCE = 500
EXIT_KILLED = 137
MOST_FRUITLESS_PASSES = 4


def failure(cause, diagnosis):
    # type: (str, Dict[str, Any]) -> FleetError
    evidence = [line[:LONGEST_EVIDENCE] for line in diagnosis["evidence"]]
    return FleetError(cause, diagnosis["remedy"], diagnosis=dict(diagnosis, evidence=evidence))


def with_more(errors):
    # type: (List[FleetError]) -> FleetError
    """The first, which holds the others for a rehearsal to list. One fault often fails many actions alike."""
    distinct = {"".join(error.details["diagnosis"]["evidence"][-1:]): error for error in reversed(errors)}
    errors[0].details["more"] = [error for error in errors[1:] if error in distinct.values()]
    return errors[0]


def does_not_fit(what, size_mb, sample, limit_mb, kind, evidence=(), known_mb=0):
    # type: (str, float, Sample, Optional[int], str, Sequence[str], float) -> FleetError
    """`what` had reached size_mb, with nothing left to evict, when the sample was taken. known_mb is its usual peak."""
    limited = limit_mb is not None and sample.resident_mb > usable_mb(limit_mb)
    cause = "%s cannot fit: it was still growing at %s, all that is left of %s. It may need about %s more." % (
        what,
        format_size(size_mb),
        "the memory limit of %s" % format_size(limit_mb or 0)
        if limited
        else "the RAM and swap of its host or container",
        format_size((known_mb if known_mb > size_mb else UNFINISHED_GROWTH * size_mb) - size_mb),
    )
    diagnosis = for_kind(kind, [cause] + list(evidence))
    if limited:
        diagnosis["remedy"] = "Raise build_memory_limit (a task's memory_limit), or remove it so that swap can help."
    return failure(cause, diagnosis)
