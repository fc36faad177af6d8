"""Takes the swap of /usr/local/cuda. Undoing it is the guard's work alone. Needs root."""

from __future__ import absolute_import, division, print_function

import os

from ..errors import FleetError
from ..files import sync_path, write_atomically
from ..guard.locks import try_lock
from .lease import busy
from .record import LINK, ORIGINAL, RECORD, format_record, in_force, lease_for

MYPY = False
if MYPY:
    from ..guard.guard import Guard  # noqa: F401


def take(guard, toolkit, grace_seconds):
    # type: (Guard, str, int) -> None
    """Point the link at the toolkit, or renew the swap that already does."""
    guard.install()
    if in_force() and in_force().get("toolkit") != toolkit:
        give_back_or_fail(guard)
    try:
        with guard.held_still():
            _record(toolkit)
            guard.keep_running()
            _point_at(toolkit)
            guard.offer_lease(lease_for(toolkit), grace_seconds)
    except EnvironmentError as error:
        guard.restore()
        raise FleetError(
            "%s could not be swapped: %s." % (LINK, error),
            "It must be possible to rename it, so it cannot be a mount point or a folder of a container's image. "
            "Make it a link, or set cuda_version to the default toolkit.",
        )


def give_back(guard):
    # type: (Guard) -> bool
    """False where a job holds the lease. The guard then restores after that job."""
    guard.install()
    if guard.restore():
        return True
    with guard.held_still():
        if in_force():
            guard.keep_running()
    return False


def give_back_or_fail(guard):
    # type: (Guard) -> None
    if not give_back(guard):
        raise busy()


def _record(toolkit):
    # type: (str) -> None
    record = in_force()
    if record:
        if record.get("toolkit") != toolkit:
            raise busy()
        return
    if os.path.lexists(ORIGINAL):
        raise FleetError(
            "%s is left from a swap whose record is gone." % ORIGINAL,
            "Move it back to %s, or out of the way, and run again." % LINK,
        )
    with try_lock(LINK) as is_free:
        if not is_free:
            raise busy()
        write_atomically(RECORD, format_record("present" if os.path.lexists(LINK) else "absent", toolkit))
    sync_path(os.path.dirname(RECORD))


def _point_at(toolkit):
    # type: (str) -> None
    """Also finishes a swap that was cut short."""
    if in_force()["original"] != "absent" and not os.path.lexists(ORIGINAL):
        os.rename(LINK, ORIGINAL)
    if os.path.islink(LINK):
        if os.readlink(LINK) == toolkit:
            return
        os.unlink(LINK)
    os.symlink(toolkit, LINK)
