"""Reads what a host has installed."""

from __future__ import annotations

import time

from ..action import FleetAction
from ..planning.draft import survey_for
from ..planning.model import Account
from ..records import from_data
from ..rollouts.model import Installed, timestamp
from ..tools.toolchain import Facts
from .connections import acting_as, acting_as_root

MODULE = "edgebuild.fleet._artifact_install"


def installer_of(survey: Facts) -> tuple[Account, str]:
    """Who installs, and where."""
    own = survey_for(survey, "artifacts")
    return from_data(Account, own["user"]), own["folders"]["artifacts_dir"]["path"]


def read_installs(action: FleetAction, survey: Facts, thorough: bool, remembers: bool = False) -> dict[str, Installed]:
    """The task becomes root. Unless it `remembers` which files it has found right, it changes nothing."""
    user, folder = installer_of(survey)
    if not user.exists:
        return {}
    # Root reads for another user, since acting as that one may need a package that is yet to be installed.
    as_root = acting_as_root(action, survey["is_root"])
    with acting_as(action, user) if remembers or user.is_login else as_root, action.checking(not remembers):
        results = action.call(MODULE, step="list", dest=folder, thorough=thorough)["installed"]
    for result in results.values():
        result["moved_at"] = timestamp(min(result.pop("moved_s") - survey["clock_offset_s"], time.time()))
    return from_data(dict[str, Installed], results)
