"""A job that runs in a copy: it waits until the machine is free, makes the layer, and moves into it."""

from __future__ import absolute_import, division, print_function

import fcntl
import os
import time
from functools import partial

from ..errors import FleetError
from ..governor import journal
from . import enclosure, layer
from .entries import MACHINE_UNFIT

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict  # noqa: F401

    from ..governor.supervisor import Supervisor  # noqa: F401


def run(job, supervisor, order):
    # type: (Callable[[Supervisor, Dict[str, Any]], Dict[str, Any]], Supervisor, Dict[str, Any]) -> Dict[str, Any]
    copy = order["copy"]
    _wait_for_the_machine(os.open(os.path.dirname(copy["folder"]), os.O_RDONLY), supervisor)
    _say("installing the build's packages and tools", supervisor)
    try:
        warn = partial(journal.warn, supervisor.state.journal)
        enclosure.apart(partial(layer.provide, copy, order["proxy"], warn), supervisor.show_life)
        enclosure.enter(copy)
    except FleetError as error:
        diagnosis = {"kind": MACHINE_UNFIT, "memory": False, "evidence": [], "remedy": error.remedy}
        raise FleetError(error.cause, error.remedy, diagnosis=diagnosis)
    return job(supervisor, order)


def _say(stage, supervisor):
    # type: (str, Supervisor) -> None
    supervisor.begin_step("the copy", None, stage)


def _wait_for_the_machine(descriptor, supervisor):
    # type: (int, Supervisor) -> None
    """The lock lasts as long as this process."""
    _say("waiting for another group's build", supervisor)
    while True:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except EnvironmentError:
            supervisor.show_life()
            time.sleep(1)
