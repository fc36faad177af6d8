"""Resolves the tensorflow role's variables into the commands of one build."""

from __future__ import annotations

from typing import Any

from ..plugin_utils import values
from ..plugin_utils.action import FleetAction
from ..plugin_utils.planning import job
from ..plugin_utils.planning.disclosure import secrets_of
from ..plugin_utils.recipes.choice import Chooser
from ..plugin_utils.recipes.variants import fit_recipe, python_for, unmet_requirements


class ActionModule(FleetAction):
    ARGUMENT_SPEC = {
        "board": {"type": "dict", "required": True},
        "survey": {"type": "dict", "required": True},
        "needs_only": {"type": "bool", "default": False},
    }

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        board, survey = arguments["board"], arguments["survey"]
        recipe = Chooser(board, survey, self.variable).choose(self.variable("tensorflow_recipe") or "").recipe
        recipe = fit_recipe(recipe, board, survey)
        job.check_complete(recipe, installs=values.flag(self.variable("tensorflow_install"), "tensorflow_install"))
        if arguments["needs_only"]:
            if unmet := unmet_requirements(recipe, board, survey):
                raise unmet
            packages = job.system_packages(recipe, board, python_for(recipe, survey))
            cuda = {key: recipe[key] for key in ("cuda", "cuda_version", "cuda_toolkit_source")}
            return {"changed": False, "packages": packages, **cuda}

        tools = {
            "bazel": self.variable("tensorflow_bazel"),
            "bazel_environment": self.variable("bazel_environment") or {},
        }
        return {"changed": False, "job": job.resolve_job(recipe, board, survey, tools), "secrets": secrets_of(recipe)}
