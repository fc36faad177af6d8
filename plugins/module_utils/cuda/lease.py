"""How a job holds its toolkit: by a shared lock, which needs no root.

A swapped toolkit's lease is a file that exists while the swap does. The default toolkit's is /usr/local/cuda itself,
whose folder every user can open, and which a swap must lock alone before it begins.
"""

from __future__ import absolute_import, division, print_function

import fcntl
import os

from ..errors import FleetError
from .record import LINK, RECORD, in_force

_AGAIN = "Run the same command again."


def take(path):
    # type: (str) -> int
    """The descriptor that holds the lock."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        # In this order: while the lock is held, no swap begins, but one may end.
        if path == LINK and os.path.lexists(RECORD):
            raise busy()
        if os.path.samestat(os.fstat(descriptor), os.stat(path)):
            return descriptor
    except EnvironmentError:
        pass
    raise FleetError("The lease %s ended before the job could take it." % path, _AGAIN)


def busy():
    # type: () -> FleetError
    return FleetError(
        "Another build is using %s for %s." % (LINK, in_force().get("toolkit") or os.path.realpath(LINK)),
        "Wait for it, end it with stop.yml as its user, or set cuda_version to that toolkit.",
    )
