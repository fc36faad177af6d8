"""A host's problems, given the plan and what the survey found. Pure."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...module_utils.sizes import format_size
from ..records import Data, Problem
from ..tools.toolchain import Facts
from .draft import Draft, Findings, Workplace, survey_for

# A cause and its remedy.
Complaint = tuple[str, str]

_WITHOUT_LINKS_OR_MODES = ("vfat", "msdos", "exfat", "ntfs", "ntfs3", "fuseblk")
_TEMPORARY_MB = 100
INSTALL_MB = 200
_CLOCK_TOLERANCE_S = 3600


def for_root(folders: list[Facts]) -> list[Facts]:
    """Those that only root can make."""
    return [folder for folder in folders if not folder["exists"] and not folder["writable"]]


def root_reasons(draft: Draft, survey: Facts, findings: Findings) -> list[str]:
    surveys = [place.survey for place in draft.workplaces.values()]
    folders = [one["folders"]["build_dir"] for one in surveys]
    folders.append(survey_for(survey, "artifacts")["folders"]["artifacts_dir"])
    reasons = [
        *draft.root_reasons,
        *["install " + " ".join(findings.missing)] * bool(findings.missing),
        *["set up swap"] * bool(findings.swap.get("steps") or findings.swap.get("needs_root")),
        *(f"build as {one['user']['name']}" for one in surveys if not one["user"]["is_login"]),
        *(f"create {folder['path']}" for folder in for_root(folders)),
    ]
    return list(dict.fromkeys(reasons))


def install_root_reasons(draft: Draft, survey: Facts, findings: Findings) -> list[str]:
    installer = survey_for(survey, "artifacts")
    missing = [name for name in findings.missing if name in draft.install_packages]
    return [
        *draft.install_root_reasons,
        *["install " + " ".join(missing)] * bool(missing),
        *[f"install as {installer['user']['name']}"] * (not installer["user"]["is_login"]),
        *(f"create {folder['path']}" for folder in for_root([installer["folders"]["artifacts_dir"]])),
    ]


def all_problems(draft: Draft, board: Facts, survey: Facts, findings: Findings) -> list[Problem]:
    installer, places = survey_for(survey, "artifacts"), draft.workplaces.values()
    result = installer["folders"]["artifacts_dir"]
    shares_a_disk = any(one.survey["folders"]["build_dir"]["mount_point"] == result["mount_point"] for one in places)
    complaints = [
        *(found for place in places for found in _unfit_folder("build_dir", place.survey)),
        *_unfit_folder("artifacts_dir", installer),
        *(found for place in places for found in _too_little_space(place, findings, result)),
        *(() if shares_a_disk else _no_room_for_result(result, findings)),
        *_no_temporary_space(survey["folders"]["temporary"]),
        *_too_little_memory(draft.memory_mb, board, findings.swap),
        *_wrong_clock(findings.clock_offset_s),
        *_no_root(root_reasons(draft, survey, findings), findings.root_refusal),
    ]
    return [*draft.problems, *(Problem(*complaint) for complaint in complaints), *findings.problems]


def workplace_problems(place: Workplace, used_mb: int) -> list[Problem]:
    """Of a machine that only builds."""
    folder = place.survey["folders"]["build_dir"]
    space = _too_little_space(place, Findings(used_mb={folder["path"]: used_mb}), folder)
    cause = f"{place.survey['user']['name']} may not create {folder['path']}."
    closed = [(cause, "Make its build_dir for that user, or name another.")] * len(for_root([folder]))
    return [Problem(*complaint) for complaint in (*_unfit_folder("build_dir", place.survey), *closed, *space)]


def install_problems(draft: Draft, survey: Facts, findings: Findings) -> list[Problem]:
    """Those of them that also stop a host that only installs."""
    installer = survey_for(survey, "artifacts")
    complaints = [
        *_unfit_folder("artifacts_dir", installer),
        *_no_room_for_result(installer["folders"]["artifacts_dir"], findings),
        *_no_root(install_root_reasons(draft, survey, findings), findings.root_refusal),
    ]
    return [*draft.install_problems, *(Problem(*complaint) for complaint in complaints)]


def _unfit_folder(purpose: str, survey: Facts) -> Iterator[Complaint]:
    folder, user = survey["folders"][purpose], survey["user"]["name"]
    name, path, mount_point = folder.get("variable", purpose), folder["path"], folder["mount_point"]
    if folder["unmounted"]:
        yield f"{name} is on {folder['unmounted']}, which is not mounted.", "Attach the disk and mount it."
    elif re.match(r"/(mnt|media)/", path) and mount_point == "/":
        yield f"{name} is {path}, but no disk is mounted there.", "Mount it, or use a folder outside /mnt and /media."
    if folder["file_system"] in _WITHOUT_LINKS_OR_MODES:
        cause = f"{name} is on a {folder['file_system']} file system, which has no symbolic links or file modes."
        yield cause, f"Format that disk as ext4, or choose another {name}."
    if folder["noexec"]:
        yield f"{name} is on {mount_point}, which is mounted noexec.", "Mount it with the option exec."
    if folder["read_only"]:
        yield f"{name} is on {mount_point}, which is read-only.", "Mount it with the option rw."
    elif folder["exists"] and not folder["writable"]:
        yield f"{user} may not write to {name}, {path}.", f"Name a new folder, like {path}/edgebuild; it will be made."
    if purpose == "build_dir" and (odd := re.search(r"[^A-Za-z0-9/._+@-]", path)):
        cause = f"{name}, {path}, contains {odd[0]!r}, which many projects' build scripts cannot handle."
        yield cause, "Choose a path of ASCII letters, digits and ._+@- only."


def _too_little_space(place: Workplace, findings: Findings, result: Facts) -> Iterator[Complaint]:
    build, swap = place.survey["folders"]["build_dir"], findings.swap
    swap_mb = swap.get("size_mb", 0) if swap.get("path", "").startswith(build["path"] + "/") else 0
    # What earlier runs put there counts towards the need.
    needed_mb = place.disk_mb + swap_mb - findings.used_mb.get(build["path"], 0)
    if needed_mb > build["free_mb"]:
        needed = format_size(needed_mb) + (", swap included," if swap_mb else "")
        cause = f"The build needs {needed} in {build['path']}, where {format_size(build['free_mb'])} is free."
        remedy = f"Free some space, or set {build.get('variable', 'build_dir')} to a folder on a larger disk."
        yield cause, _of_old_versions(result, findings) * (result["mount_point"] == build["mount_point"]) + remedy


def _of_old_versions(folder: Facts, findings: Findings) -> str:
    said = f"Old versions take {format_size(findings.old_versions_mb)} in {folder['path']}"
    return f"{said}, and clean.yml with -e clean_keep=2 removes them. " if findings.old_versions_mb else ""


def _no_temporary_space(temporary: Facts) -> Iterator[Complaint]:
    if temporary["free_mb"] < _TEMPORARY_MB or not temporary["writable"]:
        cause = f"Java and the package tools need {_TEMPORARY_MB} MB of temporary space in {temporary['path']}"
        usable_mb = temporary["free_mb"] if temporary["writable"] else 0
        yield f"{cause}, where {usable_mb} MB can be used.", "Make room there."


def _no_room_for_result(folder: Facts, findings: Findings) -> Iterator[Complaint]:
    if folder["free_mb"] < INSTALL_MB:
        cause = f"Only {folder['free_mb']} MB is free for the result in {folder['path']}."
        remedy = "Free some space, or set artifacts_dir to a folder on a larger disk."
        yield cause, _of_old_versions(folder, findings) + remedy


def _too_little_memory(memory_mb: int, board: Facts, swap: Data) -> Iterator[Complaint]:
    if swap.get("cause") and not swap.get("needs_root"):
        shortage = f"The build needs {format_size(memory_mb)} and RAM is {format_size(board['memory_mb'])}. "
        yield shortage * (memory_mb > board["memory_mb"]) + swap["cause"], swap["remedy"]
    elif "size_mb" in swap:
        other_mb = sum(area["size_mb"] for area in board["swaps"] if area["path"] != swap["path"])
        possible_mb = board["memory_mb"] + other_mb + swap["size_mb"]
        # The kernel keeps a little of each swap area for itself.
        if possible_mb < 0.98 * memory_mb:
            cause = f"The build needs {format_size(memory_mb)}, but RAM and swap on disk come to"
            yield f"{cause} {format_size(possible_mb)}.", "Raise swap_size, or leave it unset to have it worked out."


def _wrong_clock(offset_s: int) -> Iterator[Complaint]:
    if abs(offset_s) > _CLOCK_TOLERANCE_S:
        hours = abs(offset_s) / 3600
        span = f"{hours / 24:.0f} days" if hours >= 48 else f"{hours:.1f} hours"
        cause = f"The clock is {span} {'ahead of' if offset_s > 0 else 'behind'} the controller's, so downloads fail."
        # By the difference, which still holds when the user gets to it.
        yield cause, f"Run `sudo date --set='{-offset_s:+d} seconds'` on the host, and turn time synchronisation on."


def _no_root(reasons: list[str], refusal: str | None) -> Iterator[Complaint]:
    if reasons and refusal is not None:
        cause = f"Root is needed to {'; '.join(reasons)}, but sudo failed: {refusal}"
        yield cause, "Add --ask-become-pass, or give this user sudo."
