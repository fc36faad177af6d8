"""What happens in the foreground before a job is detached: refusals, and the places for its files."""

from __future__ import absolute_import, division, print_function

import os
from functools import partial

from ..copies import turns
from ..errors import require_known_format
from ..governor import runs, task
from ..governor.state_dir import StateDir
from ..layout import ledger_of, state_dirs_of
from ..power.record import LEASE as POWER_LEASE
from . import kept_files, runner, work_folder

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List  # noqa: F401

    Order = Dict[str, Any]

FORMAT = 1
# The digest of a helper's job. It gives way to any other, since the builder does whatever it leaves undone.
SHARE = "share-"


def is_running(order):
    # type: (Order) -> bool
    """Refuses while a job with other settings uses the same folders."""
    require_known_format(order["format"], FORMAT, "This job")
    state = StateDir(order["state_dir"])
    neighbours = order["neighbours"] + (state_dirs_of(order["work"]["path"]) if order["work"] else [])
    for other in map(StateDir, neighbours):
        if other.path != state.path and other.is_alive():
            raise runs.taken_by_another(other)
    run = runs.look(state)
    if not run or not run["alive"] or (run["digest"] != order["digest"] and (run["digest"] or "").startswith(SHARE)):
        return False
    runs.refuse_another(run, state, order["digest"], None)
    return True


def reserve_files(order, checksums, check_mode):
    # type: (Order, Dict[str, str], bool) -> Dict[str, Dict[str, Any]]
    """The `path` of each file that is on offer and needed, and whether it is `present`."""
    wanted = [] if is_running(order) else [name for step in runner.due(order) for name in step["files"]]
    ledger = ledger_of(order["downloads"])
    return {
        name: dict(ledger.reserve(name, checksums[name], check_mode), sha256=checksums[name])
        for name in wanted
        if name in checksums
    }


def held_files(order):
    # type: (Order) -> List[str]
    """The checksums of what the builder has of a source folder."""
    return [
        name for step in order["steps"] if step.get("kept_files") for name in kept_files.held_in(step["kept_files"])
    ]


def would_change(order):
    # type: (Order) -> bool
    """Only running a build can tell for sure."""
    due, run = runner.due(order), runs.look(StateDir(order["state_dir"]))
    has_succeeded = run and run["digest"] == order["digest"] and (run["end"] or {}).get("outcome") == "built"
    return bool(due) and not (order["work"] and has_succeeded)


def start(order, files, warn):
    # type: (Order, Dict[str, Dict[str, Any]], Callable[[str], None]) -> bool
    """Says whether a job is running now. There is none where all its tools are in place and it has no other step."""
    if is_running(order):
        return True
    state, steps = StateDir(order["state_dir"]), runner.due(order)
    if not steps:
        return False
    runs.stop(state)
    if order["work"]:
        work_folder.claim(order["work"], order["key"], warn)
    urls = [order["cache_url"]] + list(order["proxy"].values())
    urls += [url for step in steps for url in step.get("services", {}).values()]
    secrets = task.secrets_in(steps, order["secrets"], urls)
    leases = [order["lease"]] * bool(order["lease"]) + [POWER_LEASE] * os.path.exists(POWER_LEASE)
    run = partial(turns.run, runner.run) if order.get("copy") else runner.run
    job = partial(task.run_masked, run, dict(order, steps=steps, files=files), secrets)
    runs.start(state, order["digest"], None, leases, job)
    return True
