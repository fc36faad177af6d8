"""Reads a host, and finds a Python on it that Ansible can use."""

from __future__ import annotations

import time

from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.hosts import surveying
from ..plugin_utils.planning.draft import survey_for
from ..plugin_utils.records import Data
from ..plugin_utils.report.outcome import BOARD_FACTS


class ActionModule(FleetAction):
    # `role` is the one whose variables ROLE_user and ROLE_dir count, where that is used alone.
    ARGUMENT_SPEC = {"role": {"type": "str", "default": ""}, "only_variables": {"type": "bool", "default": False}}

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        role = arguments["role"]
        if not role:
            surveying.check_typing(self, task_vars)
        if arguments["only_variables"]:
            return {"changed": False}
        python = surveying.find_python(self)
        self._task_vars = {**task_vars, "ansible_python_interpreter": python}
        user = self._first(f"{role}_user", "build_user")
        # The folders of these three are for the tool alone.
        build_dir = self._first(*[f"{role}_dir"] * (role not in ("bazel", "jdk", "cuda")), "build_dir") or "~/edgebuild"
        survey = surveying.survey_host(self, user, build_dir, is_alone=role not in ("", "preflight"))
        survey.update(python=python, clock_offset_s=survey["clock"] - int(time.time()))
        installer, surveys = survey_for(survey, "artifacts"), (survey, *survey["of_roles"].values())
        places = {(one["user"]["name"], one["folders"]["build_dir"]["path"]): one["user"] for one in surveys}
        return {
            "changed": False,
            "survey": survey,
            "host": {
                "user": survey["user"],
                "build_dir": survey["folders"]["build_dir"]["path"],
                "artifacts_user": installer["user"],
                "artifacts_dir": installer["folders"]["artifacts_dir"]["path"],
                "workplaces": [{"user": user, "path": place[1]} for place, user in places.items() if user["exists"]],
            },
            "ansible_facts": {"board": survey["board"], "discovered_interpreter_python": python},
            "outcome": {"board": {name: survey["board"][name] for name in BOARD_FACTS}},
        }

    def _first(self, *names: str) -> str:
        return next((values.text(value, name) for name in names if (value := self.variable(name))), "")
