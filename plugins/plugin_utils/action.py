"""What the collection's action plugins share."""

from __future__ import annotations

from typing import Any, ClassVar

from ansible.plugins.action import ActionBase

from ..module_utils.errors import FleetError


class FleetAction(ActionBase):
    """Validates the task's arguments, and turns a FleetError into a failed task."""

    ARGUMENT_SPEC: ClassVar[dict[str, Any]] = {}

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self._task_vars = task_vars or {}
        arguments = self.validate_argument_spec(self.ARGUMENT_SPEC)[1] if self.ARGUMENT_SPEC else dict(self._task.args)
        try:
            return self.perform(arguments, self._task_vars)
        except FleetError as error:
            return error.as_result()
        finally:
            if not self._task.async_val:
                self._remove_tmp_path(self._connection._shell.tmpdir)

    def perform(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def variable(self, name: str) -> Any:
        """The value of one of the host's variables, or None where it is not set."""
        return self._templar.template(self._task_vars.get(name))
