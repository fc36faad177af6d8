"""Ends a move of `current` once the user's own tasks have run: it is confirmed, or after a `failed_task` taken back."""

from __future__ import annotations

import time

from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.connections import acting_as
from ..plugin_utils.hosts.installs import MODULE
from ..plugin_utils.planning.model import Account
from ..plugin_utils.records import Data, from_data
from ..plugin_utils.rollouts.model import timestamp

_OF_A_MOVE = ("version", "previous", "prefix")


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        name, dest, task = arguments["install"]["name"], arguments["install"]["dest"], arguments.get("failed_task")
        with acting_as(self, from_data(Account, arguments["user"])):
            back = self.call(MODULE, step="take_back" if task else "confirm", dest=dest, now=timestamp(time.time()))
        if not task:
            return back
        # What the task has said is for Ansible to show, which knows of its no_log.
        version = back["version"]
        cause = f"The after-install task '{task}' failed for {name} {back['previous']}."
        state = f"is back at {version}" if version and back["changed"] else f"has {version or f'no {name}'}"
        return {
            "changed": back["changed"],
            "installed": {"name": name, "moved": back["changed"], **{key: back[key] for key in _OF_A_MOVE}},
            "outcome": {"installed": {name: version}, "done": {name: ""}},
            "problem": {
                "cause": cause,
                "remedy": f"This host {state}.",
            },
        }
