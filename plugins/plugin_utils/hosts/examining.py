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
from ..tools.toolchain import Facts
from .connections import acting_as


def examine(action: FleetAction, draft: Draft, survey: Facts, may_build: bool) -> Findings:
    """A host that will only install is asked less."""
    names = list(dict.fromkeys(draft.packages if may_build else draft.install_packages)) if draft.apt.manage else []
    swap_options = {**draft.swap, "user": draft.swap["user"] if survey["user"]["exists"] else ""}
    with acting_as(action, None):
        packages = action.predict("edgebuild.fleet.system_packages", names=names) if names else {}
        swap = action.predict("edgebuild.fleet.swap_area", **swap_options) if may_build else {}
        used = {path: _used_mb(action, path, place, draft) for path, place in draft.workplaces.items() if may_build}
    findings = Findings(
        missing=tuple(packages.get("missing", ())),
        problems=(Problem(packages["cause"], packages["remedy"]),) if "cause" in packages else (),
        swap=swap,
        used_mb=used,
        clock_offset_s=survey["clock_offset_s"],
    )
    reasons = (host_checks.root_reasons if may_build else host_checks.install_root_reasons)(draft, survey, findings)
    refusal = _root_refusal(action) if reasons and not survey["is_root"] else None
    if swap.get("needs_root") and refusal is None:
        swap = action.predict("edgebuild.fleet.swap_area", **swap_options)
    if refusal is None:
        _check_tfjs(action, draft, survey_for(survey, "artifacts"))
    return replace(findings, swap=swap, root_refusal=refusal)


def _used_mb(action: FleetAction, path: str, place: Workplace, draft: Draft) -> int:
    """Slow on an SD card, so only where free space alone may not do."""
    folder = place.survey["folders"]["build_dir"]
    if not folder["exists"] or folder["free_mb"] >= place.disk_mb + draft.memory_mb:
        return 0
    words = action._low_level_execute_command(f"du -smx {shlex.quote(path)} 2>/dev/null")["stdout"].split()
    return int(words[0]) if words and words[0].isdigit() else 0


def _root_refusal(action: FleetAction) -> str | None:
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
