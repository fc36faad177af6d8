"""The user's own tasks for after an install."""

from __future__ import annotations

from ansible.errors import AnsibleError
from ansible.playbook.helpers import load_list_of_blocks

from ...module_utils.errors import FleetError
from ..action import FleetAction
from ..inventory.settings import path_in


def task_file(action: FleetAction) -> str:
    """Loaded once now: a file that Ansible cannot load would otherwise end the run just after the canary has moved."""
    if not (path := path_in(action.variable, "build_after_install")):
        return ""
    if not path.is_file():
        raise FleetError(f"build_after_install: there is no file {path}.", "A relative path starts at the inventory.")
    try:
        tasks, task = action._loader.load_from_file(str(path)), action._task
        if not (isinstance(tasks, list) and all(isinstance(one, dict) and "hosts" not in one for one in tasks)):
            raise FleetError(f"build_after_install: {path} is not a list of tasks.", "Write it like a role's tasks.")
        load_list_of_blocks(tasks, task.get_play(), variable_manager=task.get_variable_manager(), loader=action._loader)
    except AnsibleError as error:
        # The rest quotes the file, which may hold a secret.
        raise FleetError(f"build_after_install: Ansible cannot load {path}: {str(error).splitlines()[0]}") from None
    return str(path)
