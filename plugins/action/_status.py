"""Reads every byte of what a host runs, and tells its versions and their history. The task becomes root."""

from __future__ import annotations

from dataclasses import replace

from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.installs import installer_of, read_installs
from ..plugin_utils.inventory.settings import path_in
from ..plugin_utils.records import Data, Problem, to_data
from ..plugin_utils.report.outcome import Outcome
from ..plugin_utils.rollouts import wording
from ..plugin_utils.rollouts.model import Installed
from ..plugin_utils.store.lock import read_lock

_REMEDY = "Run install.yml or build.yml. It puts the files right, and keeps a changed one with the suffix .damaged."


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        survey, host, news = to_data(arguments["survey"]), task_vars["inventory_hostname"], Outcome()
        entries = [one for one in read_lock(path_in(self.variable, "build_lock")).values() if host in one["hosts"]]
        locked = {one["recipe"]["name"]: one.get("version", "") for one in entries}
        boards = {**dict.fromkeys(locked, Installed()), **read_installs(self, survey, thorough=True, remembers=True)}
        for name, board in boards.items():
            copy, moves = board.copy(board.current), [one for one in board.events if "failed" not in one.what]
            was_there = name in locked or (moves and board.events[-1].what != "failed its after-install tasks")
            damage = copy.damage if copy else (f"{installer_of(survey)[1]}/{name}/current",) * bool(was_there)
            problem = Problem(f"Files of {name} are missing, damaged or changed:", _REMEDY, "damage", damage)
            remarks = ["DAMAGED"] * bool(damage) + wording.remarks(board, locked.get(name, ""))
            own = Outcome(installed={name: board.current}, remarks=tuple(remarks), failures=(problem,) * bool(damage))
            held = (name,) * bool(board.course and board.course.held)
            news = news.followed_by(replace(own, held=held, account=tuple(wording.account(name, board))))
        result = {"changed": False, "outcomes": {host: to_data(news)}}
        return {**result, "failed": True, "is_told": True, "msg": news.failures[0].cause} if news.failures else result
