"""From a host's draft and its answers to its plan. Pure but for a look at the mirror."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...module_utils.cuda.record import LINK
from ..records import from_data
from ..tools.toolchain import Facts
from . import host_checks, wording
from .draft import Draft, DraftBuild, Findings, survey_for
from .model import Account, Build, HostPlan, Identity, Install, Needs
from .orders import digest_of, only_rehearses


def finished_plan(draft: Draft, board: Facts, survey: Facts, findings: Findings) -> HostPlan:
    return HostPlan(
        builds=tuple(_build(one, draft, survey, findings) for one in draft.builds),
        problems=tuple(host_checks.all_problems(draft, board, survey, findings)),
        install_problems=tuple(host_checks.install_problems(draft, survey, findings)),
        lines=tuple(wording.plan_lines(draft, board, findings)),
        install_lines=(wording.host_line(board), *(line for one in draft.builds for line in one.install_lines)),
        wish=draft.wish,
        cores=board["cores"],
        memory_mb=board["memory_mb"],
        after_install=draft.after_install,
    )


def for_a_rollback(plan: HostPlan, survey: Facts, names: Iterable[str]) -> HostPlan:
    """Nothing that is wrong with a recipe stops one. It also covers the installed `names` that no recipe gives."""
    installer, builds = survey_for(survey, "artifacts"), [build for build in plan.builds if build.install]
    tasks = (*["su"] * installer["needs_su"], "install", *["after_install"] * bool(plan.after_install))
    needs = Needs(from_data(Account, installer["user"]), tasks)
    for name in sorted(set(names).difference(build.identity.name for build in builds)):
        install = Install(name, f"{installer['folders']['artifacts_dir']['path']}/{name}", "")
        builds.append(Build((), Identity(name, "", {}), None, needs, install, needs))
    return replace(plan, builds=tuple(builds), problems=(), install_problems=(), install_lines=plan.install_lines[:1])


def _build(build: DraftBuild, draft: Draft, survey: Facts, findings: Findings) -> Build:
    installer, cuda = survey_for(survey, "artifacts"), build.cuda
    # A host gets the packages of all its recipes at once, and the last one's share of a mirror has them all.
    shares = [Path(one.mirror, "packages.tar") for one in reversed(draft.builds) if one.mirror]
    apt = replace(draft.apt, mirror=draft.apt.mirror or next((str(path) for path in shares if path.is_file()), ""))

    def needs(place: Facts, folders: list[Facts], packages: list[str], **tasks: object) -> Needs:
        user, missing = from_data(Account, place["user"]), tuple(name for name in findings.missing if name in packages)
        for_root = tuple(dict.fromkeys(folder["path"] for folder in host_checks.for_root(folders)))
        wanted = {
            "su": place.get("needs_su"),
            "user": not user.exists,
            "folders": for_root,
            "packages": missing,
            "cuda": cuda and (cuda.archives or cuda.packages),
            **tasks,
        }
        files = tuple(name for name in wanted if wanted[name])
        return Needs(user, files, for_root, replace(apt, names=missing), draft.swap, cuda)

    surveys = [place.survey for place in draft.workplaces.values()]
    folders = [one["folders"]["build_dir"] for one in surveys if one["user"] == build.survey["user"]]
    prefixes = [installer["folders"]["artifacts_dir"]]
    of_a_job = {
        **dict.fromkeys(("fetch", "deliver", "start"), True),
        "swap": findings.swap.get("steps"),
        "power": draft.power,
        # With the default toolkit, too: a swap that was left behind must end first.
        "cuda_link": cuda and (cuda.lease != LINK or survey.get("cuda_is_swapped")),
    }
    of_an_install = {"install": True, "tfjs": build.feeds_tfjs, "after_install": draft.after_install}
    return Build(
        references=build.references,
        identity=build.identity,
        job=build.job,
        job_needs=needs(build.survey, folders, draft.packages, **of_a_job),
        install=build.install,
        install_needs=needs(installer, prefixes, draft.install_packages, **of_an_install),
        work=work_of(build),
    )


def work_of(build: DraftBuild) -> str:
    work, identity = build.survey.get("work", {}).get(build.identity.name), build.identity
    if not work:
        return "none"
    # Whoever asks for a rehearsal again may have changed the host.
    is_built = work["built"] and not (build.job and only_rehearses(build.job))
    if build.job and work["digest"] == digest_of(build.job) and (work["running"] or is_built):
        return "ready"
    if work["running"] and not (work["digest"] or "").startswith("share-"):
        return "busy"
    return "begun" if work["key"] in (None, identity.key, identity.former_key) else "none"
