"""Takes back what an earlier packaging did to the trees that the compile has filled, so that none of it ships."""

from __future__ import absolute_import, division, print_function

import os

from ..files import remove_tree, write_atomically
from ..ledger import from_text
from ..records import TEXT, read_or_set_aside, sealed
from .source import ledger_for
from .tree_watch import listing_of, remove_added

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

    from .job import Job, Step  # noqa: F401
    from .tree_watch import Listing  # noqa: F401

_SHAPE = {"format": int, "listings": {TEXT: {TEXT: [int]}}}
_RECORD = "unpackaged"


def remember(job, step):
    # type: (Job, Step) -> bool
    """Before packaging, unless the trees still have what this key's packaging made."""
    if job.record.made_from(_RECORD) != job.key or not _is_of_these_trees(job):
        listings = {tree: listing_of(tree) for tree in step["trees"]}
        write_atomically(_path(job), sealed({"format": 1, "listings": listings}))
        job.finish(_RECORD, job.key, _origin(job))
    return False


def undo(job, step):
    # type: (Job, Step) -> bool
    """Before the source is provided. What packaging has changed or deleted is made again, by the cheapest step."""
    key = job.record.made_from(_RECORD)
    if not (key and _is_of_these_trees(job)) or (key == job.key and job.record.made_from("package")):
        return False
    record = read_or_set_aside(_path(job), _SHAPE, job.warn)
    if not record:
        job.spent_trees.add(step["source"])
    for tree, before in record["listings"].items() if record else []:
        if tree in step["trees"] and ledger_for(tree)[0].has(os.path.basename(tree)):
            _restore(job, step, tree, before)
    job.begin("package")
    job.begin(_RECORD)
    return False


def _restore(job, step, tree, before):
    # type: (Job, Step, str, Listing) -> None
    ledger, name = ledger_for(tree)
    now, theirs = listing_of(tree), ledger.noted(name)
    changed = _changed(tree, before, now, os.stat(_path(job)).st_mtime)
    made = [path for path in changed if not (os.path.join(tree, path) + "/").startswith(step["installed"] + "/")]
    if changed:
        job.begin("install")
    if made and tree == step["source"]:
        job.spent_trees.add(tree)
    elif made:
        job.begin("configure")
        for path in set(made) - set(theirs):
            remove_tree(os.path.join(tree, path))
    remove_added(tree, before, now)


def _changed(tree, before, now, since):
    # type: (str, Listing, Listing, float) -> List[str]
    """A new mode or link counts too. Ninja's logs change whenever it runs."""

    def is_newer(path):
        # type: (str) -> bool
        return (os.path.islink(path) or not os.path.isdir(path)) and os.lstat(path).st_ctime > since

    paths = [path for path in sorted(before) if not os.path.basename(path).startswith((".ninja_", ".edgebuild-"))]
    found = [path for path in paths if now.get(path) != before[path] or is_newer(os.path.join(tree, from_text(path)))]
    return [from_text(path) for path in found]


def _origin(job):
    # type: (Job) -> str
    return " ".join(job.record.versions(["source", "build-folder"]))


def _is_of_these_trees(job):
    # type: (Job) -> bool
    return job.record.versions([_RECORD]) == [_origin(job)]


def _path(job):
    # type: (Job) -> str
    return os.path.join(job.supervisor.state.path, "unpackaged.json")
