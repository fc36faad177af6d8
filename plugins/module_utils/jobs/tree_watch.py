"""The steps by which one key gives one set of files, whatever was done in the source tree before or meanwhile.

They rest on a listing of the tree as it was once configured. A build changes no file in it, and only adds some.
"""

from __future__ import absolute_import, division, print_function

import os
import re
import stat
from fnmatch import fnmatchcase

from ..artifacts.matching import matches
from ..errors import FleetError
from ..files import remove_tree, write_atomically
from ..layout import STAMP
from ..ledger import from_text, to_text
from ..records import TEXT, read_or_set_aside, sealed
from .kept_files import LONG_AGO
from .source import is_edited, ledger_for

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

    from .job import Job, Step  # noqa: F401

    Listing = Dict[str, List[int]]

_SHAPE = {"format": int, "key": TEXT, "versions": [TEXT], "listing": {TEXT: [int]}}
_REWRITTEN_BY_TOOLS = re.compile(r"\.edgebuild-source$|edgebuild_(share|rehearsal)/|MODULE\.bazel\.lock$|.*\.pyc$")
_MOST_NAMES = 10


def tidy(job, step):
    # type: (Job, Step) -> bool
    """Before the source is provided: finds edits, and deletes what was made for another key."""
    tree, record = step["tree"], _read(job, step)
    ledger, name = ledger_for(tree)
    if not ledger.has(name):
        return False
    if not record:
        # Release 0.2.0 kept no listing, so nothing tells what its packaging made.
        job.spent_trees.update([tree] if os.path.isdir(step["packaging_job"]) and not job.record.has("source") else [])
        return False
    found = listing_of(tree)
    edited = _edited(record["listing"], found, step)
    if edited:
        ledger.add_theirs(name, edited)
        job.spent_trees.add(tree)
    elif record["key"] != job.key and not (step["only_unpacked"] or is_edited(ledger, name)):
        remove_added(tree, record["listing"], found)
        _write(job, step, record["listing"])
    return False


def remove_added(tree, before, now):
    # type: (str, Listing, Listing) -> None
    ledger, name = ledger_for(tree)
    theirs = ledger.noted(name)
    for added in sorted(set(now) - set(before)):
        if not any((path + "/").startswith(from_text(added) + "/") for path in theirs):
            remove_tree(os.path.join(tree, from_text(added)))
    ledger.vouch(name)


def take_listing(job, step):
    # type: (Job, Step) -> bool
    if not _read(job, step):
        # make rewrites much of what configure has written, such as automake's .deps.
        unpacked_at = os.lstat(os.path.join(step["tree"], STAMP)).st_ctime if step["only_unpacked"] else None
        _write(job, step, listing_of(step["tree"], unpacked_at))
    return False


def refuse_edits(job, step):
    # type: (Job, Step) -> bool
    """After the compile."""
    tree, record = step["tree"], _read(job, step)
    before, now = record.get("listing", {}), listing_of(tree)
    # Once the compile has passed here, packaging may have added files.
    added = [from_text(path) for path in sorted(now) if now[path] and path not in before and not record.get("passed")]
    shipped = [path + "/" for pattern in step["shipped"] for path, dummy in matches(tree, pattern)]
    strays = [path for path in _not_generated(added, step) if ("%s/%s/" % (tree, path)).startswith(tuple(shipped))]
    _refuse(tree, _edited(before, now, step) + (strays if record else []))
    if record and not record.get("passed"):
        _write(job, step, before, passed=True)
    return False


def refuse_visits(job, step):
    # type: (Job, Step) -> bool
    """For a tree to which nothing of ours has written since it was provided, though hours may have passed."""
    tree = step["tree"]
    ledger, name = ledger_for(tree)
    _refuse(tree, [path for path in ledger.theirs(name) if not os.path.islink(os.path.join(tree, path))])
    return False


def _refuse(tree, paths):
    # type: (str, List[str]) -> None
    if paths:
        ledger, name = ledger_for(tree)
        ledger.add_theirs(name, paths)
        raise FleetError(
            "%s was changed while the job ran: %s." % (tree, ", ".join(paths[:_MOST_NAMES])),
            "Run the same command again, which moves the change aside and redoes only what it affects. "
            "To build with it, make it a fix-up. If the build itself writes such a file, list it under `generated`.",
        )


def listing_of(tree, until=None):
    # type: (str, Optional[float]) -> Listing
    """Each file's size and time, and nothing but the name of a folder or a link."""
    listing = {}
    for folder, folders, files in os.walk(tree):
        for path in (os.path.join(folder, name) for name in folders + files):
            status = os.lstat(path)
            is_file = stat.S_ISREG(status.st_mode)
            if until is None or status.st_ctime <= until:
                listing[to_text(path[len(tree) + 1 :])] = [status.st_size, int(status.st_mtime)] if is_file else []
    return listing


def _edited(before, now, step):
    # type: (Listing, Listing, Step) -> List[str]
    watched = [path for path in sorted(before) if before[path] and before[path][1] != LONG_AGO]
    return _not_generated([from_text(path) for path in watched if before[path] != now.get(path)], step)


def _not_generated(paths, step):
    # type: (List[str], Step) -> List[str]
    paths = [path for path in paths if not _REWRITTEN_BY_TOOLS.match(path)]
    return [path for path in paths if not any(fnmatchcase(path, pattern) for pattern in step["generated"])]


def _path(job):
    # type: (Job) -> str
    return os.path.join(job.supervisor.state.path, "source.json")


def _read(job, step):
    # type: (Job, Step) -> Dict[str, Any]
    """Empty where the tree has been unpacked or configured since."""
    record = read_or_set_aside(_path(job), _SHAPE, job.warn)
    return record if record and record["versions"] == job.record.versions(step["after"]) else {}


def _write(job, step, listing, passed=False):
    # type: (Job, Step, Listing, bool) -> None
    record = {"format": 1, "key": job.key, "versions": job.record.versions(step["after"]), "listing": listing}
    write_atomically(_path(job), sealed(dict(record, passed=passed)))
