"""Reads every byte of what a host runs, and tells its versions and their history. The task becomes root."""

from __future__ import annotations

from ..module_utils.errors import FleetError
from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.installs import installer_of, read_installs
from ..plugin_utils.inventory.settings import path_in
from ..plugin_utils.records import Data, to_data
from ..plugin_utils.report.outcome import Outcome
from ..plugin_utils.rollouts.model import Installed
from ..plugin_utils.rollouts.status import status_of
from ..plugin_utils.store.lock import read_lock


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        survey, host, news = to_data(arguments["survey"]), task_vars["inventory_hostname"], Outcome()
        locked = self._locked(host)
        boards = {**dict.fromkeys(locked, Installed()), **read_installs(self, survey, thorough=True, remembers=True)}
        for name, board in boards.items():
            news = news.followed_by(status_of(name, board, locked.get(name), installer_of(survey)[1]))
        result = {"changed": False, "outcomes": {host: to_data(news)}}
        return {**result, "failed": True, "is_told": True, "msg": news.failures[0].cause} if news.failures else result

    def _locked(self, host: str) -> dict[str, str]:
        """By recipe. The lock file also lists a host that only builds."""
        wishes = {name: self.variable(name) for name in ("tensorflow_install", "deepspeech_install")}
        if any(wish is not None and not values.flag(wish, name) for name, wish in wishes.items()):
            return {}
        try:
            entries = read_lock(path_in(self.variable, "build_lock")).values()
        except FleetError as error:
            self.warn(error.as_result()["msg"])
            return {}
        return {one["recipe"]["name"]: one.get("version", "") for one in entries if host in one["hosts"]}
