"""The step that unpacks a source and makes its fix-ups. An interrupted one leaves no half tree."""

from __future__ import absolute_import, division, print_function

import json
import os

from .. import fixups, programs
from ..archives import unpack
from ..errors import FleetError
from ..files import make_dirs, remove_if_empty, remove_tree, set_aside, write_atomically
from ..layout import STAMP, id_of, stamped
from ..ledger import Ledger, watched
from . import kept_files

MYPY = False
if MYPY:
    from typing import Tuple  # noqa: F401

    from .job import Job, Step  # noqa: F401

_MOST_NAMES = 10


def ledger_for(tree):
    # type: (str) -> Tuple[Ledger, str]
    return Ledger(os.path.dirname(tree), stamped(tree)), os.path.basename(tree)


def is_edited(ledger, name):
    # type: (Ledger, str) -> bool
    """Links do not count. Bazel renews its own as it starts, which after a power cut no log may vouch for."""
    return any(not os.path.islink(os.path.join(ledger.path(name), path)) for path in ledger.noted(name))


def provide(job, step):
    # type: (Job, Step) -> bool
    """The tree is replaced when its `id` changes or people have worked in it, and never if it is not ours."""
    dest, spoiler = step["dest"], step["spoilt_by"]
    ledger, name = ledger_for(dest)
    has_stamp = os.path.lexists(os.path.join(dest, STAMP))
    is_spoilt = job.record.has(spoiler) and not job.record.made_from(spoiler)
    is_pure = not (is_edited(ledger, name) or is_spoilt or dest in job.spent_trees)
    if is_pure and id_of(dest) == step["id"]:
        # Release 0.2.0 made the fix-ups after the stamp, and may have been cut off between the two.
        is_fixed_now = not job.record.has(step["name"]) and _fix(dest, step)
        ledger.vouch(name)
        return is_fixed_now
    if ledger.is_taken(name) and not has_stamp and (not os.path.isdir(dest) or os.listdir(dest)):
        raise FleetError("%s holds files that this collection did not put there." % dest, "Move them away.")
    if is_pure and has_stamp and (ledger.entry(name) or {}).get("id") == step["id"]:
        job.warn("%s is damaged, and is written anew." % os.path.join(dest, STAMP))
        _stamp(dest, step)
    else:
        _replace(job, step, ledger, name)
    return True


def _replace(job, step, ledger, name):
    # type: (Job, Step, Ledger, str) -> None
    new = ledger.emptied(name + ".edgebuild-new")
    make_dirs(new)
    root = _unpack(job.file(step["files"][0]), new, step)
    _fix(root, step)
    # After a power cut, the stamp must not vouch for files that never reached the disk.
    programs.attempt(["sync"])
    _stamp(root, step)
    job.finish(step["name"], step["id"])
    clear(job, ledger, name)
    ledger.enter(name, dict(watched(), id=step["id"]))
    os.rename(root, step["dest"])
    ledger.vouch(name)
    ledger.remove(os.path.basename(new))


def _unpack(file, new, step):
    # type: (str, str, Step) -> str
    """Gives the tree's top."""
    if step.get("kept_files"):
        kept_files.lay_out(file, step["kept_files"], new)
        return new
    unpack(file, new, step["members"])
    entries = [os.path.join(new, entry) for entry in os.listdir(new)]
    return entries[0] if len(entries) == 1 and os.path.isdir(entries[0]) and not step["members"] else new


def _fix(root, step):
    # type: (str, Step) -> bool
    texts = fixups.plan_edits(root, fixups.with_defaults(step["fixups"]))
    fixups.write_edits(texts)
    return bool(texts)


def _stamp(tree, step):
    # type: (str, Step) -> None
    write_atomically(os.path.join(tree, STAMP), json.dumps({"format": 1, "id": step["id"]}))


def clear(job, ledger, name):
    # type: (Job, Ledger, str) -> None
    """What people have added or changed is kept beside the new tree."""
    dest = ledger.path(name)
    if ledger.entry(name) is not None:
        ledger.note(name)
    paths, theirs = ledger.deletable(name), ledger.noted(name)
    if paths:
        # First, so that half a tree never counts as whole.
        remove_tree(os.path.join(dest, STAMP))
    ledger.delete(name, paths)
    remove_if_empty(dest)
    if os.path.lexists(dest):
        names = " It is not built: %s." % ", ".join(theirs[:_MOST_NAMES]) if theirs else ""
        job.warn("What this collection did not put into %s is now in %s.%s" % (dest, set_aside(dest), names))
