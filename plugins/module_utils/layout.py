"""The ledger of each place in a build_dir. Where a release kept none, its other records are the proof."""

from __future__ import absolute_import, division, print_function

import json
import os
import re

from ansible.module_utils.common.text.converters import to_native

from .files import expand, file_sha256, read_text
from .governor.state_dir import SUBFOLDER, StateDir, files_of_a_job
from .ledger import Ledger, watched
from .paths import is_within
from .records import TEXT, has_shape

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, List, Optional, Set  # noqa: F401

    Entries = Dict[str, Dict[str, Any]]

PLACES = ("bazel", "downloads", "runs", "tmp", "tools", "work")
SETTINGS, KEY_FILE, STAMP, VERIFIED = "settings.json", "key", ".edgebuild-source", "verified.json"


def work_ledger(folder):
    # type: (str) -> Ledger
    """Of work/RECIPE."""
    proven = {}  # type: Entries
    for name in ("source", "source.old", "speech", "speech.old"):
        proven.update(stamped(os.path.join(folder, name)))
    if not predates_ledgers(folder):
        return Ledger(folder, proven)

    def holds(pattern):
        # type: (str) -> bool
        return bool(expand(folder, pattern))

    wheels, mirrors = os.path.join(_runs_of(folder), os.path.basename(folder) + "-wheels"), mirror_marks(folder)
    trees = {
        "output": _is_output_base(folder),
        "venv": holds("venv/.edgebuild"),
        "packer": holds("packer/.edgebuild"),
        "pip": holds("pip/constraints.txt"),
        "wheelhouse": _has_journal(wheels) and holds("wheelhouse/pip-*.whl"),
        "mirror": bool(mirrors),
        "outgoing": _has_journal(wheels + "-mirror"),
        "model": "speech" in proven,
        "alphabet": "speech" in proven,
    }
    proven.update((name, watched()) for name, is_ours in trees.items() if is_ours)
    scripts = ["bin/" + name for name in ("bazel", "python", "git", "swig")]
    files = [name for name in scripts if re.match(r"(?s)#!/bin/sh\n.*exec ", _head(os.path.join(folder, name)))]
    files += [os.path.basename(path) for path in mirrors] + ([SETTINGS, KEY_FILE] if settings_in(folder) else [])
    proven.update((name, {}) for name in files)
    return Ledger(folder, proven)


def predates_ledgers(work):
    # type: (str) -> bool
    entry = Ledger(work).entry(SETTINGS)
    if entry is not None:
        return bool(entry.get("predates_ledgers"))
    if Ledger(work).names() and not Ledger(work).has(SETTINGS):
        return False
    return bool(settings_in(work) or stamped(os.path.join(work, "source")) or _is_output_base(work))


def settings_in(work):
    # type: (str) -> Optional[Dict[str, Any]]
    found = _record(os.path.join(work, SETTINGS), {"format": int, "digest": TEXT})
    return found if found and len(found) == 2 else None


def id_of(tree):
    # type: (str) -> Optional[str]
    return (_record(os.path.join(tree, STAMP), {"format": int, "id": TEXT}) or {}).get("id")


def stamped(tree):
    # type: (str) -> Entries
    if id_of(tree) is None:
        return {}
    stamp, folder = os.lstat(os.path.join(tree, STAMP)), os.lstat(tree)
    was_copied = stamp.st_ctime > stamp.st_mtime + 5
    # The tree got its name just after its stamp.
    until = folder.st_ctime if folder.st_mtime <= stamp.st_ctime and not was_copied else stamp.st_mtime
    return {os.path.basename(tree): watched(until, was_copied)}


def mirror_marks(work):
    # type: (str) -> List[str]
    return [path for path in expand(work, "mirror-" + "[0-9a-f]" * 64) if not os.lstat(path).st_size]


def state_dirs_of(work):
    # type: (str) -> List[str]
    step = re.compile(re.escape(os.path.basename(work)) + "-[a-z]+(-mirror)?$")
    return [path for path in expand(_runs_of(work), "*") if step.match(os.path.basename(path))]


def last_activity(work):
    # type: (str) -> float
    """When one of this recipe's jobs last wrote, or its share of a mirror was unpacked."""
    states = [StateDir(path) for path in state_dirs_of(work)]
    logs = [path for state in states for path in (state.journal, state.log, state.progress) if os.path.exists(path)]
    # tar sets the folders' dates after its last file.
    unpacked = [mark.st_ctime + 2 for mark in map(os.lstat, mirror_marks(work)) if mark.st_ctime > mark.st_mtime]
    return max([0.0] + unpacked + [os.stat(path).st_mtime for path in logs])


def state_ledger(folder):
    # type: (str) -> Ledger
    """Of a job's state_dir."""
    return Ledger(folder, {name: {} for name in files_of_a_job(folder)})


def bazel_ledger(folder):
    # type: (str) -> Ledger
    """Of tools/bazel/VERSION."""
    shape = {"format": int, "version": TEXT, "origin": TEXT, "files": {TEXT: [int]}}
    record, program = _record(os.path.join(folder, VERIFIED), shape), os.path.join(folder, "bin", "bazel")
    if not record:
        return Ledger(folder)
    proven = {VERIFIED: {}, "candidate": {}}  # type: Entries
    if os.path.isfile(program):
        status = os.stat(program)
        if [status.st_size, int(status.st_mtime), status.st_mode] in record["files"].values():
            proven["bin/bazel"] = {}
            proven.update({"bazelisk": {}} if "BAZELISK_HOME=" in _head(program) else {})
    return Ledger(folder, proven)


def bootstrap_ledger(folder):
    # type: (str) -> Ledger
    """Of tmp/bazel-VERSION."""
    state = os.path.join(_runs_of(folder), os.path.basename(folder))
    python = os.path.join(folder, "bin", "python")
    is_begun = _has_journal(state) or (os.path.islink(python) and os.readlink(python) == "/usr/bin/python3")
    is_earlier = is_begun and os.path.lexists(python) and not Ledger(folder).names()
    return Ledger(folder, {name: {} for name in ("bin", "source", "tmp") if is_earlier})


def ledger_of(folder):
    # type: (str) -> Ledger
    place = os.path.basename(os.path.dirname(folder))
    return {"work": work_ledger, "tmp": bootstrap_ledger}.get(place, Ledger)(folder)


def ledgers_in(build_dir, pins):
    # type: (str, Set[str]) -> List[Ledger]
    """`pins` are the checksums of all that the collection is known to download."""

    def folders(pattern):
        # type: (str) -> List[str]
        """A place may be a link to another disk. A link within one leads to somebody else's folder."""
        place, dummy, below = pattern.partition("/")
        top = os.path.join(os.path.realpath(os.path.join(build_dir, place)), "")
        start = len(os.path.join(build_dir, place, ""))
        found = [path for path in expand(build_dir, pattern) if os.path.isdir(path)]
        return [path for path in found if not below or os.path.realpath(path) == top + path[start:]]

    works = folders("work/*")
    pins = pins if any(predates_ledgers(work) for work in works) else set()
    return (
        [Ledger(path, _pinned_files(path, pins)) for path in folders("downloads")]
        + [Ledger(path, _pinned_jdks(path, pins)) for path in folders("tools/jdk")]
        + [bazel_ledger(path) for path in folders("tools/bazel/*")]
        + [Ledger(path, _install_bases(path, works)) for path in folders("bazel")]
        + [bootstrap_ledger(path) for path in folders("tmp/bazel-*")]
        + [Ledger(path) for path in folders("tmp")]
        + [work_ledger(path) for path in works]
        + [state_ledger(path) for path in folders("runs/*") + folders("runs/*/" + SUBFOLDER)]
    )


def _pinned_files(folder, pins):
    # type: (str, Set[str]) -> Entries
    ledger = Ledger(folder)
    paths = [path for path in expand(folder, "*") if pins and os.path.isfile(path) and os.access(path, os.R_OK)]
    found = {os.path.basename(path): file_sha256(path) for path in paths if not ledger.has(os.path.basename(path))}
    # An interrupted copy is named by the checksum that it was to have.
    found.update((os.path.basename(path), path.split(".")[-2]) for path in expand(folder, ".*.partial"))
    return {name: {} for name, checksum in found.items() if checksum in pins}


def _pinned_jdks(folder, pins):
    # type: (str, Set[str]) -> Entries
    proven, starts = _pinned_files(folder, pins), {pin[:12] for pin in pins}
    for javac in expand(folder, "*/bin/javac"):
        name = javac.split("/")[-3]
        if name.partition("-")[2] in starts:
            # tar gave its files the archive's dates.
            proven[name] = watched(os.lstat(javac).st_ctime, by_mtime=True)
    return proven


def _install_bases(root, works):
    # type: (str, Iterable[str]) -> Entries
    """An output base has a link to the files that its Bazel unpacked."""
    bases = [
        os.path.realpath(os.path.join(work, "output", "install")) for work in works if work_ledger(work).has("output")
    ]
    used = [base for base in bases if is_within(base, os.path.join(os.path.realpath(root), "install"))]
    names = ["install/" + os.path.basename(base) for base in used if not Ledger(root).has("install")]
    shares_cache = used and any(predates_ledgers(work) for work in works)
    return {name: {} for name in names + (["cache/repos"] if shares_cache else [])}


def _is_output_base(work):
    # type: (str) -> bool
    """Bazel names the workspace in it. A mirror brings one that no Bazel has run in yet."""
    workspace = os.path.realpath(_head(os.path.join(work, "output", "DO_NOT_BUILD_HERE")).strip() or "/")
    install = os.path.realpath(os.path.join(work, "output", "install"))
    return (
        workspace == os.path.realpath(os.path.join(work, "source"))
        or is_within(install, os.path.realpath(os.path.join(os.path.dirname(os.path.dirname(work)), "bazel")))
        or bool(mirror_marks(work))
    )


def _runs_of(folder):
    # type: (str) -> str
    return os.path.join(os.path.dirname(os.path.dirname(folder)), "runs")


def _has_journal(state_dir):
    # type: (str) -> bool
    first_line = _head(os.path.join(state_dir, "journal.jsonl")).partition("\n")[0]
    return bool(_parsed(first_line, {"event": TEXT, "format": int, "run_id": TEXT, "digest": TEXT}))


def _record(path, shape):
    # type: (str, Any) -> Any
    """Not through records.py: a file of this name may be anybody's, and then is neither damaged nor too new."""
    return _parsed(os.path.isfile(path) and read_text(path) or "", shape)


def _parsed(text, shape):
    # type: (str, Any) -> Any
    try:
        value = json.loads(text)
    except ValueError:
        return None
    return value if has_shape(value, shape) else None


def _head(path):
    # type: (str) -> str
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, "rb") as stream:
        return to_native(stream.read(8192), errors="surrogate_or_replace")
