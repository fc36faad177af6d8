"""What the collection's action plugins share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..module_utils.credentials import without_credentials
from ..module_utils.errors import FleetError
from .records import Data

_OF_ANY_FAILURE = ("failed", "msg", "cause", "remedy", "invocation", "exception", "_ansible_parsed")


class FleetAction(ActionBase):
    """Validates the task's arguments, and turns a FleetError into a failed task."""

    ARGUMENT_SPEC: ClassVar[Data] = {}

    def run(self, tmp: None = None, task_vars: Data | None = None) -> Data:
        super().run(tmp, task_vars)
        self._task_vars = task_vars or {}
        arguments = self.validate_argument_spec(self.ARGUMENT_SPEC)[1] if self.ARGUMENT_SPEC else dict(self._task.args)
        self._module_warnings: list[Any] = []
        try:
            result = self.perform(arguments, self._task_vars)
        except FleetError as error:
            result = error.as_result()
        finally:
            if not self._task.async_val:
                self._remove_tmp_path(self._connection._shell.tmpdir)
        warnings = [*self._module_warnings, *result.get("warnings", [])]
        return {**result, "warnings": warnings} if warnings else result

    def perform(self, arguments: Data, task_vars: Data) -> Data:
        raise NotImplementedError

    def variable(self, name: str) -> Any:
        """The value of one of the host's variables, or None where it is not set."""
        try:
            return self._templar.template(self._task_vars.get(name))
        except AnsibleError as error:
            # Under no_log, Ansible would hide its own message.
            raise FleetError(f"{name} cannot be worked out: {without_credentials(str(error))}") from None

    def warn(self, text: str) -> None:
        Display().warning(text)

    def say(self, text: str, is_failure: bool = False) -> None:
        """In plain lines, whichever way Ansible is set to show results."""
        Display().display(text, color="red" if is_failure else None)

    def call(self, module: str, **options: Any) -> Data:
        """Runs a module on the host, and passes its failure and its warnings on."""
        result = self._execute_module(module, options, task_vars=self._task_vars)
        self._module_warnings += result.pop("warnings", None) or []
        if result.get("failed"):
            said = "\n".join(str(result.get(key) or "") for key in ("msg", "module_stdout", "module_stderr"))
            details = {key: value for key, value in result.items() if key not in _OF_ANY_FAILURE and "cause" in result}
            raise FleetError(result.get("cause") or said.strip(), result.get("remedy", ""), **details)
        return result

    def predict(self, module: str, **options: Any) -> Data:
        """The module's result in check mode. A refusal of its own is a result too."""
        try:
            with self.checking():
                return self.call(module, **options)
        except FleetError as error:
            return error.as_result()

    @contextmanager
    def checking(self, is_wanted: bool = True) -> Iterator[None]:
        check_mode = self._task.check_mode
        self._task.check_mode = check_mode or is_wanted
        try:
            yield
        finally:
            self._task.check_mode = check_mode
