"""Sets a recipe's work folder up for a job. Somebody else's file under a name that the job needs is refused."""

from __future__ import absolute_import, division, print_function

import json
import os

from .. import layout
from ..artifacts.matching import matches
from ..errors import FleetError
from ..files import make_dirs, read_text, remove_tree, set_aside, write_atomically
from ..layout import KEY_FILE, SETTINGS
from ..ledger import Ledger, watched
from ..paths import is_within, raw, real

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List  # noqa: F401

# Builds write into the first without looking, and have their own care for the others.
_NEEDED = ["output", "pip", "wheelhouse", "mirror"]
_SHARED = ["venv", "packer"]
_REMEDY = "Move it away, or set build_dir to a folder of its own."


def claim(work, key, warn):
    # type: (Dict[str, Any], str, Callable[[str], None]) -> None
    """Before the job writes its journal, whose date tells our files from people's."""
    try:
        _set_up(work, key, warn)
    except EnvironmentError as error:
        cause = "Cannot set %s up: %s." % (work["path"], error)
        raise FleetError(cause, "Set build_dir to a folder that this user can write and that has room.")


def _set_up(work, key, warn):
    # type: (Dict[str, Any], str, Callable[[str], None]) -> None
    texts = {"bin/" + name: script for name, script in work["commands"].items()}
    texts.update({KEY_FILE: key, SETTINGS: json.dumps({"format": 1, "digest": key}, sort_keys=True)})
    ledger = layout.work_ledger(work["path"])
    stale = [name for name in sorted(texts) if read_text(ledger.path(name)) != texts[name]]
    if ledger.has(SETTINGS) and os.path.exists(ledger.path(SETTINGS)) and not layout.settings_in(work["path"]):
        warn("%s is damaged, and is written anew." % ledger.path(SETTINGS))
    _take_names(ledger, sorted(texts), work["folders"], warn)
    ledger.claim([name for name in work["marks"] if not ledger.is_taken(name)])
    until = layout.last_activity(ledger.folder)
    for name in filter(ledger.has, _NEEDED + _SHARED + work["folders"] + work["trees"]):
        ledger.note(name, until)
    if ledger.has("output"):
        _drop_artifacts(work["path"], work["artifacts"], 0.0 if KEY_FILE in stale else until)
    for name in stale:
        make_dirs(os.path.dirname(ledger.path(name)))
        write_atomically(ledger.path(name), texts[name], 0o755 if name.startswith("bin/") else 0o644)


def _take_names(ledger, files, folders, warn):
    # type: (Ledger, List[str], List[str], Callable[[str], None]) -> None
    is_earlier = layout.predates_ledgers(ledger.folder)
    if not is_earlier:
        ledger.require_free(files + _NEEDED + folders, _REMEDY)
    for path in [ledger.path(name) for name in files if ledger.is_taken(name)]:
        warn("%s is damaged, or not ours. It was set aside as %s." % (path, set_aside(path)))
    if is_earlier and not (ledger.entry(SETTINGS) or {}).get("predates_ledgers"):
        ledger.enter(SETTINGS, {"predates_ledgers": True})
    ledger.adopt()
    ledger.claim(files)
    ledger.claim([name for name in _NEEDED + _SHARED + folders if not ledger.is_taken(name)], entry=watched())
    bazels = Ledger(os.path.join(os.path.dirname(os.path.dirname(ledger.folder)), "bazel"))
    for name, entry in (("install", watched()), ("cache/repos", {})):
        if not bazels.is_taken(name) and bazels.entry(name) is None:
            bazels.enter(name, entry)


def _drop_artifacts(work, patterns, changed_after):
    # type: (str, List[str], float) -> None
    """Bazel keeps a file that no rule makes. It makes any other again, but for one link of a runfiles tree."""
    outputs = real(os.path.join(work, "output", "execroot"))
    for path, dummy in [match for pattern in patterns for match in matches(os.path.join(work, "source"), pattern)]:
        folder = real(os.path.dirname(path)) + "/"
        is_output = is_within(folder, outputs) and "/bazel-out/" in folder and ".runfiles/" not in folder
        if is_output and _has_changed(raw(path), changed_after):
            remove_tree(raw(path))  # type: ignore[arg-type]


def _has_changed(path, after):
    # type: (bytes, float) -> bool
    inside = [os.path.join(folder, name) for folder, folders, files in os.walk(path) for name in folders + files]
    return any(os.lstat(one).st_ctime > after for one in [path] + inside if os.path.lexists(one))
