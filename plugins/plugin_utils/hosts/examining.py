"""Asks a host what its draft plan would change. The task becomes root, which is tried only where it is needed."""

from __future__ import annotations

import shlex
from dataclasses import replace

from ansible.errors import AnsibleError

from ...module_utils.errors import FleetError
from ..action import FleetAction
from ..planning import host_checks
from ..planning.draft import Draft, Findings, Workplace, survey_for
from ..planning.model import Account
from ..records import Data, Problem, from_data
from ..rollouts.model import Installed
from ..rollouts.pruning import spare_on
from ..tools.toolchain import Facts
from .connections import acting_as
from .installs import installer_of


def examine(
    action: FleetAction, draft: Draft, survey: Facts, may_build: bool, installed: dict[str, Installed]
) -> Findings:
    """A host that will only install is asked less."""
    names = list(dict.fromkeys(draft.packages if may_build else draft.install_packages)) if draft.apt.manage else []
    swap_options = {**draft.swap, "user": draft.swap["user"] if survey["user"]["exists"] else ""}
    with acting_as(action, None):
        packages = action.predict("edgebuild.fleet.system_packages", names=names) if names else {}
        swap = action.predict("edgebuild.fleet.swap_area", **swap_options) if may_build else {}
        used = {path: _used_mb(action, path, place, draft) for path, place in draft.workplaces.items() if may_build}
    is_short = any(_is_short(place, draft) for place in draft.workplaces.values() if may_build)
    is_short |= survey_for(survey, "artifacts")["folders"]["artifacts_dir"]["free_mb"] < host_checks.INSTALL_MB
    findings = Findings(
        missing=tuple(packages.get("missing", ())),
        problems=(Problem(packages["cause"], packages["remedy"]),) if "cause" in packages else (),
        swap=swap,
        used_mb=used,
        old_versions_mb=_old_versions_mb(action, survey, installed) if is_short else 0,
        clock_offset_s=survey["clock_offset_s"],
    )
    reasons = (host_checks.root_reasons if may_build else host_checks.install_root_reasons)(draft, survey, findings)
    refusal = root_refusal(action) if reasons and not survey["is_root"] else None
    if swap.get("needs_root") and refusal is None:
        swap = action.predict("edgebuild.fleet.swap_area", **swap_options)
    if refusal is None:
        _check_tfjs(action, draft, survey_for(survey, "artifacts"))
    missing = tuple(name for name in findings.missing if refusal is None or name not in draft.optional_packages)
    return replace(findings, missing=missing, swap=swap, root_refusal=refusal)


def _is_short(place: Workplace, draft: Draft) -> bool:
    return bool(place.survey["folders"]["build_dir"]["free_mb"] < place.disk_mb + draft.memory_mb)


def _used_mb(action: FleetAction, path: str, place: Workplace, draft: Draft) -> int:
    """Slow on an SD card, so only where free space alone may not do."""
    return size_mb(action, [path]) if place.survey["folders"]["build_dir"]["exists"] and _is_short(place, draft) else 0


def _old_versions_mb(action: FleetAction, survey: Facts, installed: dict[str, Installed]) -> int:
    user, folder = installer_of(survey)
    paths = [f"{folder}/{name}/{old}" for name, board in installed.items() for old in spare_on(board, 0, ())]
    with acting_as(action, None if survey["is_root"] else user):
        return size_mb(action, paths) if paths else 0


def size_mb(action: FleetAction, paths: list[str]) -> int:
    output = action._low_level_execute_command(f"du -smxc {shlex.join(paths)} 2>/dev/null")["stdout"]
    return next((int(word) for word in output.split()[-2:-1] if word.isdigit()), 0)


def root_refusal(action: FleetAction) -> str | None:
    try:
        result = action._low_level_execute_command("id -u")
    except AnsibleError as error:
        return " ".join(str(error).split())[:200]
    output = [line for line in (result["stdout"] + result["stderr"]).splitlines() if "onnection to" not in line]
    return None if result["rc"] == 0 and result["stdout"].split()[-1:] == ["0"] else " ".join(output).strip()[:200]


def _check_tfjs(action: FleetAction, draft: Draft, survey: Facts) -> None:
    """Refuses a libtensorflow that does not fit, before it is built."""
    if not any(build.feeds_tfjs for build in draft.builds) or action.variable("tfjs_node_state") == "original":
        return
    user: Data = survey["user"]
    if name := action.variable("tfjs_node_user"):
        user = {**user, "name": name, "is_login": False, "exists": True}
    names = [build.identity.name.partition("libtensorflow-")[2] for build in draft.builds]
    options = {"path": action.variable("tfjs_node_path"), "versions": [name for name in names if name[:1].isdigit()]}
    try:
        with acting_as(action, from_data(Account, user) if user["exists"] and not survey["needs_su"] else None):
            action.call("edgebuild.fleet._tfjs_library", state="fitting", **options)
    except FleetError as error:
        draft.object(Problem.of(error), stops_install=True)
