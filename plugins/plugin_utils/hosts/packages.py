"""Installs the system packages that are missing. The task becomes root, which is used only then."""

from __future__ import annotations

from pathlib import Path

from .. import values
from ..action import FleetAction
from ..inventory.settings import proxy_of
from ..planning.model import Packages
from ..records import Data
from . import transfers
from .connections import acting_as

_MODULE = "edgebuild.fleet.system_packages"
# On the disk, since /tmp may be in RAM. Always the same, so that the next run clears what an interrupted one left.
_MIRROR = "/var/cache/edgebuild-packages"


def provide_packages(action: FleetAction, wanted: Packages) -> Data:
    if not (values.flag(wanted.manage, "packages_manage") and wanted.names):
        return {"changed": False}
    with acting_as(action, None):
        found = action.predict(_MODULE, names=wanted.names)
    if action._task.check_mode or not found.get("missing"):
        return found
    options = {"names": found["missing"], "lock_timeout": wanted.lock_timeout}
    if not wanted.mirror:
        return action.call(_MODULE, **options, proxy=proxy_of(action.variable))
    action.call("edgebuild.fleet._own_path", path=_MIRROR, state="empty")
    try:
        transfers.send(action, Path(action._find_needle("files", wanted.mirror)), tar := f"{_MIRROR}/packages.tar")
        action.call("ansible.legacy.unarchive", src=tar, dest=_MIRROR, remote_src=True, extra_opts=["--no-same-owner"])
        return action.call(_MODULE, **options, repository=_MIRROR)
    finally:
        action.call("edgebuild.fleet._own_path", path=_MIRROR, state="absent")
