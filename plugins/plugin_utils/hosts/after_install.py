"""The user's own tasks for after an install."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.playbook.helpers import load_list_of_blocks

from ...module_utils.errors import FleetError
from ..action import FleetAction
from ..inventory.settings import path_in
from ..records import Data


def task_file(action: FleetAction) -> str:
    """Loaded once now: a file that Ansible cannot load would otherwise end the run just after the canary has moved."""
    if not (path := path_in(action.variable, "build_after_install")):
        return ""
    _check(action, path, {path})
    return str(path)


def _check(action: FleetAction, path: Path, seen: set[Path]) -> None:
    if not path.is_file():
        raise FleetError(f"build_after_install: there is no file {path}.", "A relative path starts at the inventory.")
    try:
        tasks, task = action._loader.load_from_file(str(path)), action._task
        if not (isinstance(tasks, list) and all(isinstance(one, dict) and "hosts" not in one for one in tasks)):
            raise FleetError(f"build_after_install: {path} is not a list of tasks.", "Leave out `hosts` and `tasks`.")
        if any(_option(one, "import_tasks") for one in _flattened(tasks)):
            cause = f"build_after_install: {path} has `import_tasks`, which Ansible cannot follow from there."
            raise FleetError(cause, "Write include_tasks instead.")
        load_list_of_blocks(tasks, task.get_play(), variable_manager=task.get_variable_manager(), loader=action._loader)
    except AnsibleError as error:
        # The rest quotes the file, which may hold a secret.
        raise FleetError(f"build_after_install: Ansible cannot load {path}: {str(error).splitlines()[0]}") from None
    for one in _flattened(tasks):
        if "notify" in one:
            cause = f"build_after_install: a task in {path} has `notify`, but no handler runs in a rollout."
            raise FleetError(cause, "Make the handler a task of that file.")
        if str(_option(one, "meta")).startswith("end_"):
            cause = f"build_after_install: a task in {path} has `meta: end_…`, which would cut the install short."
            raise FleetError(cause, "Skip the tasks with `when` instead.")
        given = _option(one, "include_tasks")
        name = str(given.get("file", "") if isinstance(given, dict) else given)
        if given and not re.search(r"[{=]", name) and (inner := (path.parent / name).resolve()) not in seen:
            _check(action, inner, seen | {inner})


def _flattened(tasks: list[Data]) -> Iterator[Data]:
    for task in tasks:
        parts = [task[name] for name in ("block", "rescue", "always") if isinstance(task.get(name), list)]
        yield from _flattened([one for part in parts for one in part if isinstance(one, dict)]) if parts else [task]


def _option(task: Data, module: str) -> Any:
    return task.get(module) or task.get(f"ansible.builtin.{module}") or ""
