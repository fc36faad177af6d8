"""The steps by which one key gives one set of files, whatever was done in the source tree before or meanwhile.

They rest on a listing of the tree as it was once configured. Bazel changes no file in it, and packaging only adds some.
"""

from __future__ import absolute_import, division, print_function

import os
import re
import stat

from ..errors import FleetError
from ..files import remove_tree, write_atomically
from ..ledger import from_text, to_text
from ..records import TEXT, read_or_set_aside, sealed
from .source import is_edited, ledger_for

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    from .job import Job, Step  # noqa: F401

    Listing = Dict[str, List[int]]

_SHAPE = {"format": int, "key": TEXT, "versions": [TEXT], "listing": {TEXT: [int]}}
_REWRITTEN_BY_TOOLS = re.compile(r"\.edgebuild-source$|edgebuild_share/|MODULE\.bazel\.lock$|.*\.pyc$")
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
    found = _listing(tree)
    edited = _edited(record["listing"], found)
    if edited:
        ledger.add_theirs(name, edited)
        job.spent_trees.add(tree)
    elif record["key"] != job.key and not is_edited(ledger, name):
        for added in sorted(set(found) - set(record["listing"])):
            if not any((path + "/").startswith(from_text(added) + "/") for path in ledger.noted(name)):
                remove_tree(os.path.join(tree, from_text(added)))
        ledger.vouch(name)
        _write(job, step, record["listing"])
    return False


def take_listing(job, step):
    # type: (Job, Step) -> bool
    if not _read(job, step):
        _write(job, step, _listing(step["tree"]))
    return False


def refuse_edits(job, step):
    # type: (Job, Step) -> bool
    """After the compile."""
    _refuse(step["tree"], _edited(_read(job, step).get("listing", {}), _listing(step["tree"])))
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
            "To build with it, make it a fix-up. A build's own rules must not change its source.",
        )


def _listing(tree):
    # type: (str) -> Listing
    """Each file's size and time, and nothing but the name of a folder or a link."""
    listing = {}
    for folder, folders, files in os.walk(tree):
        for path in (os.path.join(folder, name) for name in folders + files):
            status = os.lstat(path)
            is_file = stat.S_ISREG(status.st_mode)
            listing[to_text(path[len(tree) + 1 :])] = [status.st_size, int(status.st_mtime)] if is_file else []
    return listing


def _edited(before, now):
    # type: (Listing, Listing) -> List[str]
    changed = [path for path in sorted(before) if before[path] not in ([], now.get(path))]
    return [from_text(path) for path in changed if not _REWRITTEN_BY_TOOLS.match(path)]


def _path(job):
    # type: (Job) -> str
    return os.path.join(job.supervisor.state.path, "source.json")


def _read(job, step):
    # type: (Job, Step) -> Dict[str, Any]
    """Empty where the tree has been unpacked or configured since."""
    record = read_or_set_aside(_path(job), _SHAPE, job.warn)
    return record if record and record["versions"] == job.record.versions(step["after"]) else {}


def _write(job, step, listing):
    # type: (Job, Step, Listing) -> None
    record = {"format": 1, "key": job.key, "versions": job.record.versions(step["after"]), "listing": listing}
    write_atomically(_path(job), sealed(record))
