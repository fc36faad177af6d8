"""Takes back what another key's packaging has added to a tree in which the project also compiles."""

from __future__ import absolute_import, division, print_function

import os

from ..files import write_atomically
from ..records import TEXT, read_or_set_aside, sealed
from .source import is_edited, ledger_for
from .tree_watch import listing_of, remove_added

MYPY = False
if MYPY:
    from .job import Job, Step  # noqa: F401

_SHAPE = {"format": int, "listing": {TEXT: [int]}}
_RECORD = "unpackaged"


def remember(job, step):
    # type: (Job, Step) -> bool
    """Before the first packaging in this tree."""
    tree = job.record.versions(["source"])[0]
    if (job.record.made_from(_RECORD), job.record.versions([_RECORD])[0]) != (job.key, tree):
        write_atomically(_path(job), sealed({"format": 1, "listing": listing_of(step["tree"])}))
        job.finish(_RECORD, job.key, tree)
    return False


def undo(job, step):
    # type: (Job, Step) -> bool
    """Before the source is provided. Where packaging has also changed a file, only a fresh tree will do."""
    tree, (now, then) = step["tree"], job.record.versions(["source", _RECORD])
    ledger, name = ledger_for(tree)
    if now != then or job.record.made_from(_RECORD) in ("", job.key) or not ledger.has(name) or is_edited(ledger, name):
        return False
    record, found = read_or_set_aside(_path(job), _SHAPE, job.warn), listing_of(tree)
    if not record or any(found.get(path) != known for path, known in record["listing"].items()):
        job.spent_trees.add(tree)
        return False
    remove_added(tree, record["listing"], found)
    job.record.write(_RECORD, "", "")
    return False


def _path(job):
    # type: (Job) -> str
    return os.path.join(job.supervisor.state.path, "unpackaged.json")
