"""Sets a Jetson's power mode and clocks with NVIDIA's tools, after recording what they were."""

from __future__ import absolute_import, division, print_function

import hashlib
import os

from .. import programs
from ..errors import FleetError
from ..files import read_text, remove_if_empty, remove_tree, sync_path, write_atomically
from ..records import NOTHING, read_bytes, read_record, sealed
from . import modes
from .guard import hand_over
from .record import CLOCKS, LEASE, RECORD, STATE_DIR

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Optional  # noqa: F401

    from ..guard.guard import Guard  # noqa: F401

FORMAT = 1
# Before L4T 32 the script is in the first user's home.
_OLD_CLOCKS_TOOLS = ["/home/nvidia/jetson_clocks.sh", "/home/ubuntu/jetson_clocks.sh"]
_REMEDY = "To build without it, unset power_fastest."


def is_switched():
    # type: () -> bool
    return os.path.exists(RECORD)


def find_tools():
    # type: () -> Dict[str, str]
    """The path of each that this host has."""
    old = next(iter(filter(os.path.isfile, _OLD_CLOCKS_TOOLS)), None)
    paths = {"nvpmodel": programs.locate("nvpmodel"), "jetson_clocks": programs.locate("jetson_clocks") or old}
    return {name: path for name, path in paths.items() if path}


def set_fastest(guard, grace_seconds, warn):
    # type: (Guard, Optional[int], Callable[[str], None]) -> None
    """With a grace time, the guard is there before anything is raised."""
    tools = find_tools()
    if grace_seconds:
        guard.install()
    with guard.held_still():
        current = modes.current_mode(programs.attempt(["nvpmodel", "-q"]).output)
        # An existing record is of the state before an earlier build, which is still the one to go back to.
        if not _read_record():
            _write_record(current, tools)
        if grace_seconds:
            _leave_to_guard()
            guard.keep_running()
        known = modes.parse_modes(read_text("/etc/nvpmodel.conf") or "")
        for mode in [] if current is None else modes.faster_modes(known, current):
            if _set_mode(mode.id):
                break
            warn("Power mode %s needs a reboot. To use it, run: sudo nvpmodel -m %d" % (mode.name, mode.id))
        if "jetson_clocks" in tools:
            programs.run([tools["jetson_clocks"]], remedy=_REMEDY)
        if grace_seconds:
            guard.offer_lease(LEASE, grace_seconds)


def restore(guard):
    # type: (Guard) -> None
    """The guard's program does it, also for a switch that was made without a guard."""
    with guard.held_still():
        _leave_to_guard()
    if guard.restore():
        remove_if_empty(STATE_DIR)
        return
    with guard.held_still():  # A job holds the lease, so the guard restores after it.
        if is_switched():
            guard.keep_running()


def _leave_to_guard():
    # type: () -> None
    record = _read_record()
    if record:
        hand_over(record["mode"], record.get("clocks_sha256") or _clocks_sha256(), find_tools())


def _write_record(mode, tools):
    # type: (Optional[int], Dict[str, str]) -> None
    remove_tree(CLOCKS)
    if "jetson_clocks" in tools:
        programs.run([tools["jetson_clocks"], "--store", CLOCKS], "Storing the clocks failed", _REMEDY)
        sync_path(CLOCKS)
    write_atomically(RECORD, sealed({"format": FORMAT, "mode": mode, "clocks_sha256": _clocks_sha256()}))


def _read_record():
    # type: () -> Dict[str, Any]
    remedy = (
        "It held the power mode to go back to. Set the one you want with `sudo nvpmodel -m NUMBER`, "
        "run `sudo rm %s`, and reboot to reset the clocks." % RECORD
    )
    return read_record(RECORD, {"format": int, "mode": (int, NOTHING)}, remedy, FORMAT) or {}


def _clocks_sha256():
    # type: () -> str
    return hashlib.sha256(read_bytes(CLOCKS)).hexdigest()


def _set_mode(number):
    # type: (int) -> bool
    """False for a mode that needs a reboot, which is declined."""
    status, output, errors = programs.attempt(["nvpmodel", "-m", str(number)], answer="no\n")
    if "Reboot required" in output + errors:
        return False
    if status:
        raise FleetError("nvpmodel -m %d failed: %s" % (number, (output + errors).strip()), _REMEDY)
    return True
