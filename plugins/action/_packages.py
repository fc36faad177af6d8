"""Installs the system packages that are missing. The task becomes root."""

from __future__ import annotations

from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts.packages import provide_packages
from ..plugin_utils.planning.model import Packages
from ..plugin_utils.records import Data, from_data


class ActionModule(FleetAction):
    def perform(self, arguments: Data, task_vars: Data) -> Data:
        return provide_packages(self, from_data(Packages, arguments["packages"]))
