"""The big machine that a host's build_on names. It need not be in the play, so the host's own tasks reach it."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ...module_utils.copies.entries import MACHINE_UNFIT
from ...module_utils.errors import FleetError
from .. import values
from ..action import FleetAction
from ..planning import elsewhere
from ..planning.host_plan import Planner
from ..planning.model import Account, Elsewhere, Machine
from ..recipes.recipe_schema import Variables
from ..records import Data, Problem, from_data
from ..report import private_words
from ..report.outcome import problem_in
from ..tools.toolchain import Facts
from . import surveying
from .connections import action_on
from .examining import size_mb

Action = TypeVar("Action", bound=FleetAction)
_OF_THE_MACHINE = ("build_user", "build_dir", "build_reconnect_timeout", "build_proxy", "build_no_proxy")


def chosen_for(action: FleetAction) -> tuple[str, bool]:
    """The machine's name or "", and whether the host may build by itself."""
    name, known = values.text(action.variable("build_on") or "", "build_on"), action._task_vars["groups"]["all"]
    may_fall_back = values.flag(action.variable("build_on_fallback") or False, "build_on_fallback")
    if name in ("", action.variable("inventory_hostname")):
        return "", True
    if name not in (*known, "localhost"):
        is_group = name in action._task_vars["groups"]
        advice = "Name one of that group's hosts." if is_group else values.did_you_mean(name, [*known, "localhost"])
        raise FleetError(f"build_on: the inventory has no host '{name}'.", advice)
    return name, may_fall_back


def reach(action: Action, machine: Machine) -> Action:
    """A twin of the action that runs its modules there."""
    own = {"ansible_python_interpreter": machine.python} if machine.python else {}
    own.update({"ansible_become_method": "su"} if machine.needs_su else {})
    variables: Any = ChainMap(own, action._task_vars["hostvars"][machine.name])
    twin = action_on(action, machine.name, variables, machine.user)
    kept = {name: value for name, value in action._task_vars.items() if not _is_the_machines(name)}
    twin._task_vars = {**kept, **{name: variables[name] for name in variables if _is_the_machines(name)}}
    twin._module_warnings = action._module_warnings
    return twin


@contextmanager
def visiting(action: Action, machine: Machine) -> Iterator[Action]:
    """Ansible would take a lost connection for the board's."""
    with losing(machine.name):
        there = reach(action, machine)
    try:
        with losing(machine.name):
            yield there
    except FleetError as error:
        cause = error.cause if error.cause.startswith(machine.name) else f"On {machine.name}: {error.cause}"
        raise FleetError(cause, error.remedy, **error.details) from None
    finally:
        with suppress(AnsibleError):
            there._remove_tmp_path(there._connection._shell.tmpdir)


@contextmanager
def losing(name: str) -> Iterator[None]:
    try:
        yield
    except AnsibleError as error:
        problem = problem_in({"unreachable": isinstance(error, AnsibleConnectionFailure), "msg": str(error)})
        cause = " ".join([f"{name}, which build_on names, has failed. {problem.cause}", *problem.evidence[-1:]])
        raise FleetError(cause, problem.remedy, diagnosis={"kind": MACHINE_UNFIT}) from None


def survey_machine(action: FleetAction, name: str, below: str = "") -> tuple[Machine, Facts]:
    """Its build_dir is the folder `below` the machine's own."""
    with visiting(action, Machine(name, Account("", "", True, True), "")) as there:
        python = there._task_vars["ansible_python_interpreter"] = surveying.find_python(there)
        user, folder = (values.text(there.variable(one) or "", one) for one in ("build_user", "build_dir"))
        survey = surveying.survey_as(there, user, f"{folder or '~/edgebuild'}/{below}", is_alone=False)
    survey.update(of_roles={}, machine=name)
    return Machine(name, from_data(Account, survey["user"]), python, survey["needs_su"]), survey


def plan_on(action: FleetAction, name: str, survey: Facts, planned: Callable[[Facts, Variables], Planner]) -> Elsewhere:
    """`survey` is the board's, and `planned` plans its recipes anew."""
    board, private = survey["board"], {name: "MACHINE"} if name != "localhost" else {}
    try:
        machine, its_survey = survey_machine(action, name, elsewhere.folder_for(board))
        private.update(private_words.of_a_survey(its_survey))
        elsewhere.check_account(machine, its_survey)
        with visiting(action, machine) as there:
            folder = its_survey["folders"]["build_dir"]
            options = {"folder": folder["path"], "emulates": elsewhere.emulation_for(board, its_survey["board"])}
            found = there.call("edgebuild.fleet._system_copy", **options)
            planner = planned(elsewhere.survey_of_a_copy(survey, its_survey, found), _variables(action, there))
            request = elsewhere.Request(planner.finish(), planner.recipes, survey, its_survey, machine, action.variable)
            used_mb = size_mb(there, [f"{folder['path']}/build"]) if folder["free_mb"] < request.disk_mb else 0
        said: Data = action.call("edgebuild.fleet._system_listing", **request.questions())
        return request.plan(found, said, used_mb, private)
    except FleetError as error:
        return Elsewhere(name, problems=(Problem.of(error),), private=private)


def _variables(board: FleetAction, machine: FleetAction) -> Variables:
    """What says where or in how much memory a build runs is the machine's. Its tools stay in the copy's folder."""
    unset = ("bazel_dir", "jdk_dir", "cuda_dir", "build_mirror", "build_together", "power_fastest")
    return lambda name: None if name in unset else (machine if _is_the_machines(name) else board).variable(name)


def _is_the_machines(name: str) -> bool:
    return name.startswith("ansible_") or name.endswith("_memory_limit") or name in _OF_THE_MACHINE
