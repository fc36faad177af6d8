"""Reads a host, and changes nothing."""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path

from ansible import constants, context
from ansible.release import __version__

from ...module_utils.errors import FleetError
from ...module_utils.versions import version_tuple
from .. import values
from ..action import FleetAction
from ..downloads.pinning import Pinner
from ..inventory.spelling import known_variables, misspellings
from ..inventory.typed_variables import misreadings
from ..inventory.variable_files import typed_texts
from ..recipes.inputs import programs_in, recipe_for_host
from ..recipes.recipe_files import is_family
from ..recipes.recipe_schema import Recipe
from ..records import Data
from ..store.lock import Lock
from ..tools.interpreters import choose_interpreter, probe_script
from ..tools.toolchain import Facts

# Ansible's own, which stand on the same lines of an inventory.
_OF_THE_LOGIN = ("ansible_host", "ansible_user", "ansible_python_interpreter", "ansible_ssh_private_key_file")
# Each of these may have a user of its own, and the first two a folder.
_ROLES = ("tensorflow", "deepspeech", "artifacts")


def check_typing(action: FleetAction, task_vars: Data) -> None:
    """Catches variables that would otherwise be misread or ignored without a word."""
    ours = {name: task_vars[name] for name in known_variables().union(_OF_THE_LOGIN) if name in task_vars}
    if slips := misreadings(ours, typed_texts(action._loader, task_vars, context.CLIARGS.get("extra_vars", ()))):
        raise FleetError("\n".join(slips))
    # Only a warning: the name may be the user's own.
    for name, meant in misspellings(task_vars).items():
        action.warn(f"{name} is not a variable of edgebuild.fleet. Did you mean '{meant}'?")


def find_python(action: FleetAction) -> str:
    """One for Ansible's modules, with nothing but a shell."""
    configured = constants.config.get_config_value("INTERPRETER_PYTHON")
    given = str(action.variable("ansible_python_interpreter") or configured)
    given = "" if given.startswith("auto") else given
    result = action._low_level_execute_command(probe_script(given), sudoable=False)
    if "probed" not in result["stdout"]:
        raise FleetError(f"This host's shell did not run a command: {result['stderr'] or result['stdout']}")
    controller = (sys.executable, tuple(sys.version_info[:2]))
    return choose_interpreter(result["stdout"], given, version_tuple(__version__), controller)


def survey_host(action: FleetAction, user: str, build_dir: str, is_alone: bool) -> Facts:
    """For a role that is used alone, root may build, and the other roles' variables do not count."""
    survey = survey_as(action, user, build_dir, is_alone)
    survey["of_roles"] = {}
    for role in () if is_alone else _ROLES:
        own_user, own_dir = _text(action, f"{role}_user"), role != "artifacts" and _text(action, f"{role}_dir")
        if (own_user or user, own_dir or build_dir) != (user, build_dir):
            own = survey["of_roles"][role] = survey_as(action, own_user or user, own_dir or build_dir, is_alone)
            own["folders"]["build_dir"]["variable"] = f"{role}_dir" if own_dir else "build_dir"
    return survey


def read_recipes(action: FleetAction, references: list[str], survey: Facts) -> dict[str, Recipe]:
    """Reads each file once, and adds what the host says of the programs that are named to the survey."""
    recipes: dict[str, Recipe] = {}
    for reference in (waiting := list(references)):
        with suppress(FleetError):  # The planner lists it with the other problems.
            if reference not in recipes and not is_family(reference):
                recipes[reference] = recipe_for_host(reference, action.variable)
                waiting += recipes[reference]["needs"]
    named = programs_in(recipes.values(), action.variable)
    pythons = [path for path in named["python"] if path.startswith("/")]
    if pythons or named["compiler"]:
        found = action.call("edgebuild.fleet._host_survey", python=pythons, compilers=named["compiler"])
        survey["board"]["named_compilers"] = found["compilers"]
        for each in (survey, *survey["of_roles"].values()):
            each["pythons"] = found["pythons"]
    return recipes


def pinner_for(action: FleetAction, lock: Lock) -> Pinner:
    """Ansible removes its temporary folder when the run ends."""
    return Pinner(Path(constants.DEFAULT_LOCAL_TMP, f"edgebuild-{action._task._uuid}"), action.variable, lock)


def survey_as(action: FleetAction, user: str, build_dir: str, is_alone: bool) -> Facts:
    folders = {"build_dir": build_dir, "artifacts_dir": _text(action, "artifacts_dir") or "~/.local/opt"}
    survey = action.call(
        "edgebuild.fleet._host_survey",
        user=user,
        # No account is ever made on the controller.
        root_may_build=is_alone or action._connection.transport.rpartition(".")[2] == "local",
        needs_acl=not any(map(action.get_shell_option, ("world_readable_temp", "common_remote_group"))),
        folders={**folders, "temporary": "/tmp"},
    )
    has_a_way = "sudo" in survey["commands"] or action.variable("ansible_become_method")
    return {**survey, "needs_su": survey["is_root"] and not has_a_way}


def _text(action: FleetAction, name: str) -> str:
    return values.text(action.variable(name) or "", name)
