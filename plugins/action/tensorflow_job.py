"""Resolves the tensorflow role's variables into the commands of one build."""

from __future__ import annotations

from typing import Any

from ..module_utils.cuda.choice import find_toolkit, wanted_version
from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.planning import job
from ..plugin_utils.planning.inputs import recipe_for_host
from ..plugin_utils.planning.plan import cuda_release


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {
        "board": {"type": "dict", "required": True},
        "survey": {"type": "dict", "required": True},
        "needs_only": {"type": "bool", "default": False},
    }

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        board, survey = arguments["board"], arguments["survey"]
        recipe = recipe_for_host(self.variable("tensorflow_recipe") or "", self.variable)
        job.check_complete(recipe, installs=values.flag(self.variable("tensorflow_install"), "tensorflow_install"))
        if arguments["needs_only"]:
            packages = job.system_packages(recipe, board, job.python_for(recipe, survey))
            return {"changed": False, "packages": packages, "cuda": recipe["cuda"]}

        wanted = wanted_version(self.variable("cuda_version"))
        tools = {
            "bazel": self.variable("tensorflow_bazel"),
            "bazel_environment": self.variable("bazel_environment") or {},
            "cuda_version": cuda_release((find_toolkit(board, wanted) or {"version": wanted})["version"]),
        }
        return {"changed": False, "job": job.resolve_job(recipe, board, survey, tools)}
