"""What a host has in its artifacts_dir, and in what state."""

from __future__ import absolute_import, division, print_function

import os

from ..artifacts import layout as layouts
from ..artifacts.manifests import own_path
from ..artifacts.matching import is_real_folder, names_in
from . import history, links
from .links import CURRENT, PREVIOUS
from .prefixes import DAMAGED, UNTESTED, Prefix

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

_MOST_DAMAGE = 20


def list_results(module):
    # type: (Any) -> Dict[str, Any]
    """If `thorough`, it checks every version, and reads every byte of the current and the previous one."""
    root = module.params["dest"]
    names = names_in(root) if os.access(root, os.R_OK | os.X_OK) else []
    folders = {name: os.path.join(root, name) for name in names if _is_a_result(os.path.join(root, name))}
    return {"changed": False, "installed": {name: _describe(module, folder) for name, folder in folders.items()}}


def versions_in(folder):
    # type: (str) -> List[str]
    return [name for name in names_in(folder) if layouts.VERSION.match(name) and is_real_folder(folder + "/" + name)]


def _is_a_result(folder):
    # type: (str) -> bool
    is_open = os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)
    return is_open and (any(links.targets(folder).values()) or os.path.exists(os.path.join(folder, history.FILE)))


def _describe(module, folder):
    # type: (Any, str) -> Dict[str, Any]
    linked, past, link = links.targets(folder), history.History(folder), os.path.join(folder, CURRENT)
    names = set(versions_in(folder)).union(filter(None, linked.values()))
    return {
        "current": linked[CURRENT],
        "previous": linked[PREVIOUS],
        "moved_s": int(os.lstat(link).st_mtime) if linked[CURRENT] else 0,
        "copies": [_copy(module, os.path.join(folder, name), linked) for name in sorted(names)],
        "course": past.course or None,
        "events": past.events,
        "awaits_tasks": bool(linked[CURRENT]) and past.pending.get("to") == linked[CURRENT],
    }


def _copy(module, path, linked):
    # type: (Any, str, Dict[str, str]) -> Dict[str, Any]
    name, is_thorough = os.path.basename(path), module.params["thorough"]
    has_passed, manifest = not os.path.exists(os.path.join(path, UNTESTED)), own_path(path, layouts.MANIFEST)
    seems_whole = os.path.exists(manifest) and not os.path.lexists(os.path.join(path, DAMAGED))
    keeps_all = os.path.exists(os.path.join(path, layouts.STORED))
    if seems_whole and name != linked[CURRENT] and not is_thorough:
        return {"version": {"name": name}, "has_passed": has_passed, "can_give": keeps_all}
    prefix = Prefix(path, reads_all=is_thorough and name in linked.values())
    if not module.check_mode:
        prefix.remember()
    is_plain = prefix.manifest.get("format") == 1 and not prefix.manifest["archives"]
    return {
        "version": dict(prefix.manifest.get("about", {}), name=name),
        "has_passed": has_passed,
        "has_files": not prefix.wrong,
        "can_give": not prefix.wrong and (keeps_all or is_plain),
        "python": prefix.manifest.get("python", ""),
        "made_s": int(os.stat(manifest).st_mtime) if prefix.manifest else 0,
        "damage": prefix.damage[:_MOST_DAMAGE],
    }
