"""Shows the progress of the module of the same name."""

from ..plugin_utils.job_action import JobAction


class ActionModule(JobAction):
    MODULE = "edgebuild.fleet.governed_command"
