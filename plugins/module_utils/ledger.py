"""What the collection has made in a folder that people use too. Nothing else there is overwritten or deleted.

A name is entered before the thing is made, as a small file of its own in the folder's `.edgebuild-made`. So two runs
need no lock, and damage to one entry costs no other.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import hashlib
import json
import os
import re

from .errors import FleetError
from .files import file_sha256, make_dirs, read_text, remove_if_empty, remove_tree, write_atomically
from .paths import raw
from .trees import added_since, deletable_parts

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, List, Optional  # noqa: F401

    Entry = Dict[str, Any]

FOLDER = ".edgebuild-made"
_as_file_name = getattr(os, "fsdecode", str)


def watched(until=0.0, by_mtime=False):
    # type: (float, bool) -> Entry
    """The entry of a tree in which people may work too. What appears in it between our jobs is theirs."""
    return {"theirs": [], "until": until, "by_mtime": by_mtime}


def to_text(path):
    # type: (str) -> str
    """Latin-1 carries the bytes of any file name through JSON."""
    return raw(path).decode("latin-1")


def from_text(text):
    # type: (str) -> str
    return _as_file_name(text.encode("latin-1"))


class Ledger:
    """An entry is {} for what is wholly ours, {"sha256": ...} for a file with that content, or watched()."""

    def __init__(self, folder, proven=None):
        # type: (str, Optional[Dict[str, Entry]]) -> None
        """`proven` has entries for what other records show to be ours. Names may have folders, as in bin/bazel."""
        self.folder = folder
        self._proven = proven or {}

    def path(self, name):
        # type: (str) -> str
        return os.path.join(self.folder, name)

    def names(self):
        # type: () -> List[str]
        files = os.listdir(self.path(FOLDER)) if os.access(self.path(FOLDER), os.R_OK | os.X_OK) else []
        entered = {re.sub("%(2F|25)", lambda code: chr(int(code.group(1), 16)), name) for name in files}
        return sorted(name for name in entered.union(self._proven) if not {"", ".", ".."} & set(name.split("/")))

    def has(self, name):
        # type: (str) -> bool
        return os.path.lexists(self._file(name)) or name in self._proven

    def is_taken(self, name):
        # type: (str) -> bool
        """By something that is not ours."""
        return os.path.lexists(self.path(name)) and not self.has(name)

    def require_free(self, names, remedy):
        # type: (Iterable[str], str) -> None
        taken = [self.path(name) for name in names if self.is_taken(name)]
        if taken:
            raise FleetError("This collection needs %s, and did not make what is there." % ", ".join(taken), remedy)

    def claim(self, names, remedy="Move it away.", entry=None):
        # type: (List[str], str, Optional[Entry]) -> None
        """Before making them. Refuses what is there and is not ours."""
        self.require_free(names, remedy)
        for name in names:
            known = self.entry(name)
            # A damaged entry of a watched tree is for note() to mend.
            if not os.path.lexists(self._file(name)) or (known is None and not entry):
                self.enter(name, known or entry or {})

    def adopt(self):
        # type: () -> None
        """Enters what only other records prove."""
        for name, entry in self._proven.items():
            if not os.path.lexists(self._file(name)) and os.path.lexists(self.path(name)):
                self.enter(name, entry)

    def enter(self, name, entry):
        # type: (str, Entry) -> None
        make_dirs(self.path(FOLDER))
        write_atomically(self._file(name), json.dumps({"format": 1, "entry": entry, "check": _check(entry)}))

    def entry(self, name):
        # type: (str) -> Optional[Entry]
        """None also for one that is damaged or of a later format: that keeps the name ours, but deletes nothing."""
        if not os.path.lexists(self._file(name)):
            return self._proven.get(name)
        try:
            record = json.loads(read_text(self._file(name)) or "")
            entry = (
                dict(record["entry"]) if (record["format"], record["check"]) == (1, _check(record["entry"])) else None
            )
        except (ValueError, KeyError, TypeError):
            return None
        if entry and "until" in entry:
            status = os.lstat(self._file(name))
            # After `cp -a` or `chown -R`, every file's ctime is new.
            entry["by_mtime"] = entry["by_mtime"] or status.st_ctime > status.st_mtime + 5
            entry["until"] = max(entry["until"], status.st_mtime)
        return entry

    def emptied(self, name, remedy="Move it away."):
        # type: (str, str) -> str
        """The path of a scratch file or folder, claimed, and cleared of what an interrupted run left."""
        self.claim([name], remedy)
        self.remove(name)
        self.claim([name], remedy)
        return self.path(name)

    def theirs(self, name, active_until=0.0):
        # type: (str, float) -> List[str]
        """What people have put into a watched tree, relative to it. Our jobs last wrote there at `active_until`."""
        entry = self.entry(name)
        if entry is None:
            return added_since(self.path(name), 0.0, False)
        if "until" not in entry:
            return []
        added = added_since(self.path(name), max(entry["until"], active_until), entry["by_mtime"])
        return sorted(set(self.noted(name) + added))

    def noted(self, name):
        # type: (str) -> List[str]
        """What note() found to be people's, and is still there."""
        paths = [from_text(path) for path in (self.entry(name) or {}).get("theirs", [])]
        return [path for path in paths if os.path.lexists(os.path.join(self.path(name), path))]

    def note(self, name, active_until=0.0):
        # type: (str, float) -> None
        """Before our jobs write to a watched tree again, after which its files' dates would tell nothing."""
        entry = self.entry(name) or {}
        until = max(entry.get("until", 0.0), active_until)
        theirs = [to_text(path) for path in self.theirs(name, active_until)]
        self.enter(name, dict(entry, until=until, by_mtime=False, theirs=theirs))

    def add_theirs(self, name, paths):
        # type: (str, List[str]) -> None
        """For what people changed in a watched tree while a job ran, which no date shows."""
        entry = self.entry(name) or watched()
        self.enter(name, dict(entry, theirs=sorted(set(entry.get("theirs", [])).union(map(to_text, paths)))))

    def reserve(self, wanted, sha256, check_mode):
        # type: (str, str, bool) -> Dict[str, Any]
        """A `path` for a file that is about to be copied. An equal one is used as it is, and stays whose it was."""
        for name in (wanted, "%s-%s" % (sha256[:12], wanted)):
            path = self.path(name)
            found = file_sha256(path) if os.path.isfile(path) and os.access(path, os.R_OK) else None
            if found == sha256:
                return {"path": path, "present": True}
            # Under a name that holds the checksum, other content is damage.
            is_ours = self.entry(name) == {"sha256": found} if name == wanted else self.has(name)
            if not os.path.lexists(path) or (is_ours and not os.path.islink(path)):
                if not check_mode:
                    remove_tree(path)
                    self.enter(name, {"sha256": sha256})
                return {"path": path, "present": False}
        raise FleetError("This collection needs %s, and did not make what is there." % path, "Move it away.")

    def deletable(self, name, active_until=0.0):
        # type: (str, float) -> List[str]
        """The paths that can go. We make no link in place of a name, so one there is somebody's."""
        entry, path = self.entry(name), self.path(name)
        is_direct = os.path.realpath(path) == os.path.join(os.path.realpath(self.folder), name)
        if entry is None or not os.path.exists(path) or not is_direct:
            return []
        if "sha256" in entry:
            return [path] if os.path.isfile(path) and file_sha256(path) == entry["sha256"] else []
        return deletable_parts(path, self.theirs(name, active_until))

    def remove(self, name):
        # type: (str) -> bool
        """Deletes what is ours of it, and says whether there was any."""
        paths = self.deletable(name)
        self.delete(name, paths)
        return bool(paths)

    def vouch(self, name):
        # type: (str) -> None
        """Says that what was written to a watched tree since note() is ours."""
        entry = self.entry(name)
        if entry:
            self.enter(name, entry)

    def delete(self, name, paths):
        # type: (str, List[str]) -> None
        """`paths` are what deletable() gave."""
        for path in paths:
            remove_tree(path)
        if self.has(name) and not os.path.lexists(self.path(name)):
            self.forget(name)

    def forget(self, name):
        # type: (str) -> None
        self._proven.pop(name, None)
        remove_tree(self._file(name))
        remove_if_empty(self.path(FOLDER))

    def _file(self, name):
        # type: (str) -> str
        return os.path.join(self.folder, FOLDER, name.replace("%", "%25").replace("/", "%2F"))


def _check(entry):
    # type: (Entry) -> str
    return hashlib.sha256(json.dumps(entry, sort_keys=True).encode("ascii")).hexdigest()[:16]
