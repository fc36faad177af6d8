"""A host's problems, given the plan and what the survey found. Pure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...module_utils.sizes import format_size
from ..tools.toolchain import Facts

Problem = tuple[str, str]

_WITHOUT_LINKS_OR_MODES = ("vfat", "msdos", "exfat", "ntfs", "ntfs3", "fuseblk")
_TEMPORARY_MB = 100
_INSTALL_MB = 200
_CLOCK_TOLERANCE_S = 3600


def root_reasons(plan: Facts, survey: Facts, findings: Facts) -> list[str]:
    user, swap = survey["user"], findings["swap"]
    reasons = list(plan["root_reasons"])
    if findings["packages"].get("missing"):
        reasons.append("install " + " ".join(findings["packages"]["missing"]))
    if swap.get("steps") or swap.get("needs_root"):
        reasons.append("set up swap")
    if not user["is_login"]:
        reasons.append(f"build as {user['name']}")
    reasons += [f"create {folder['path']}" for folder in folders_for_root(survey)]
    return reasons


def folders_for_root(survey: Facts) -> list[Facts]:
    folders = [survey["folders"][name] for name in ("build_dir", "artifacts_dir")]
    return [folder for folder in folders if not folder["exists"] and not folder["writable"]]


def all_problems(plan: Facts, board: Facts, survey: Facts, findings: Facts) -> list[dict[str, str]]:
    """`findings` has the results of preflight's tasks: packages, swap, root and used (by du)."""
    problems = [
        *_unfit_folder("build_dir", survey),
        *_unfit_folder("artifacts_dir", survey),
        *_too_little_space(plan, survey, findings),
        *_too_little_memory(plan, board, findings["swap"]),
        *_wrong_clock(plan["clock_offset_s"]),
        *_no_root(root_reasons(plan, survey, findings), findings["root"]),
        *_refusal(findings["packages"]),
    ]
    return plan["problems"] + [{"cause": cause, "remedy": remedy} for cause, remedy in problems]


def install_problems(plan: Facts, survey: Facts, findings: Facts) -> list[dict[str, str]]:
    """Those of them that also stop a host that only installs."""
    folder, user = survey["folders"]["artifacts_dir"], survey["user"]
    missing = [name for name in findings["packages"].get("missing", []) if name in plan["install_packages"]]
    reasons = [
        *plan["install_root_reasons"],
        *(["install " + " ".join(missing)] if missing else []),
        *([] if user["is_login"] else [f"install as {user['name']}"]),
        *([f"create {folder['path']}"] if folder in folders_for_root(survey) else []),
    ]
    problems = [
        *_unfit_folder("artifacts_dir", survey),
        *_no_room_for_result(folder),
        *_no_root(reasons, findings["root"]),
    ]
    return plan["install_problems"] + [{"cause": cause, "remedy": remedy} for cause, remedy in problems]


def _unfit_folder(name: str, survey: Facts) -> Iterator[Problem]:
    folder, user = survey["folders"][name], survey["user"]["name"]
    path, mount_point = folder["path"], folder["mount_point"]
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
    if name == "build_dir" and (odd := re.search(r"[^A-Za-z0-9/._+@-]", path)):
        cause = f"build_dir, {path}, contains {odd[0]!r}, which Bazel's and TensorFlow's scripts cannot handle."
        yield cause, "Choose a path of ASCII letters, digits and ._+@- only."


def _too_little_space(plan: Facts, survey: Facts, findings: Facts) -> Iterator[Problem]:
    build, install, temporary = (survey["folders"][name] for name in ("build_dir", "artifacts_dir", "temporary"))
    swap = findings["swap"]
    swap_mb = swap.get("size_mb", 0) if swap.get("path", "").startswith(build["path"] + "/") else 0
    # What earlier runs put there counts towards the need.
    used_mb = int((findings["used"].get("stdout") or "0").split()[0])
    if plan["disk_mb"] + swap_mb > build["free_mb"] + used_mb:
        needed = format_size(plan["disk_mb"] + swap_mb - used_mb) + (", swap included," if swap_mb else "")
        cause = f"The build needs {needed} in {build['path']}, where {format_size(build['free_mb'])} is free."
        yield cause, "Free some space, or set build_dir to a folder on a larger disk."
    if install["mount_point"] != build["mount_point"]:
        yield from _no_room_for_result(install)
    if temporary["free_mb"] < _TEMPORARY_MB or not temporary["writable"]:
        cause = f"Java and the package tools need {_TEMPORARY_MB} MB of temporary space in {temporary['path']}"
        yield (
            f"{cause}, where {temporary['free_mb'] if temporary['writable'] else 0} MB can be used.",
            "Make room there.",
        )


def _no_room_for_result(folder: Facts) -> Iterator[Problem]:
    if folder["free_mb"] < _INSTALL_MB:
        cause = f"Only {folder['free_mb']} MB is free for the result in {folder['path']}."
        yield cause, "Free some space, or set artifacts_dir to a folder on a larger disk."


def _too_little_memory(plan: Facts, board: Facts, swap: Facts) -> Iterator[Problem]:
    if swap.get("cause") and not swap.get("needs_root"):
        shortage = f"The build needs {format_size(plan['memory_mb'])} and RAM is {format_size(board['memory_mb'])}. "
        yield shortage * (plan["memory_mb"] > board["memory_mb"]) + swap["cause"], swap["remedy"]
    elif "size_mb" in swap:
        other_mb = sum(area["size_mb"] for area in board["swaps"] if area["path"] != swap["path"])
        possible_mb = board["memory_mb"] + other_mb + swap["size_mb"]
        # The kernel keeps a little of each swap area for itself.
        if possible_mb < 0.98 * plan["memory_mb"]:
            cause = f"The build needs {format_size(plan['memory_mb'])}, but RAM and swap on disk come to"
            yield f"{cause} {format_size(possible_mb)}.", "Raise swap_size, or leave it unset to have it worked out."


def _wrong_clock(offset_s: int) -> Iterator[Problem]:
    if abs(offset_s) > _CLOCK_TOLERANCE_S:
        hours = abs(offset_s) / 3600
        span = f"{hours / 24:.0f} days" if hours >= 48 else f"{hours:.1f} hours"
        cause = f"The clock is {span} {'ahead of' if offset_s > 0 else 'behind'} the controller's, so downloads fail."
        # By the difference, which still holds when the user gets to it.
        yield cause, f"Run `sudo date --set='{-offset_s:+d} seconds'` on the host, and turn time synchronisation on."


def _no_root(reasons: list[str], probe: Facts) -> Iterator[Problem]:
    if reasons and not probe.get("granted", True):
        remedy = "Add --ask-become-pass, or give this user sudo."
        yield f"Root is needed to {'; '.join(reasons)}, but sudo failed: {probe['reason']}", remedy


def _refusal(result: dict[str, Any]) -> Iterator[Problem]:
    if result.get("cause"):
        yield result["cause"], result["remedy"]
