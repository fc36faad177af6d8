"""What a result holds, by place in its prefix, and the names that the collection may use beside it. Pure.

A layout has `files` (each sha256), `links` (each text) and `modes` (of files and folders). Among the files, `wheels`
are installed, `archives` are unpacked, and `required` are the wheels that the result's own depend on.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import hashlib
import json
import posixpath
import re

from ansible.module_utils.common.text.converters import to_bytes

from ..errors import FleetError
from ..records import TEXT

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, List, Optional, Set, Tuple  # noqa: F401

    Layout = Dict[str, Any]

FORMAT = 2
MANIFEST = "manifest.json"
ARCHIVES = (".tar.gz", ".tgz")
TREE_SHAPE = {"files": {TEXT: TEXT}, "links": {TEXT: TEXT}, "modes": {TEXT: TEXT}}
SHAPE = dict(TREE_SHAPE, wheels=[TEXT], archives=[TEXT], required=[TEXT])  # type: Dict[str, Any]
# The only names that an artifact cannot have. Any other name of ours gives way to it, and moves here.
OURS = ".edgebuild-"
# A prefix holds its manifest in the store and its archives too, so that a store can be filled again from it.
STORED, KEPT_ARCHIVE = OURS + "stored.json", OURS + "archive-%s"
LABEL = r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}"
# Without a label where it is of release 0.2.0, or was installed from a tree on the host.
VERSION = re.compile(r"(%s\+[0-9a-f]{8}|[0-9a-f]{12})\Z" % LABEL)


class Assembly:
    """Takes files, links and folders one by one, and refuses two for one place."""

    def __init__(self):
        # type: () -> None
        self.tree = {"files": {}, "links": {}, "modes": {}}  # type: Layout
        self._taken = {}  # type: Dict[str, Tuple[Any, str]]
        self._folders = set()  # type: Set[str]

    def add(self, place, origin, sha256=None, link=None, mode=None):
        # type: (str, str, Optional[str], Optional[str], Optional[int]) -> None
        """With neither `sha256` nor `link`, it is a folder. `origin` is for messages."""
        if not is_inside(place):
            raise FleetError("%s would be installed as %s, outside the prefix." % (origin, place))
        parent = place.rpartition("/")[0]
        for folder in () if parent in self._folders else folders_above(place):
            self._take(folder, (None, None), origin)
        self._folders.add(parent)
        self._take(place, (sha256, link), origin)
        if link:
            self.tree["links"][place] = link
        if sha256:
            self.tree["files"][place] = sha256
        if mode is not None:
            # Its owner must be able to delete a prefix.
            self.tree["modes"].setdefault(place, "%04o" % (mode & 0o777 | (0 if sha256 else 0o700)))

    def add_tree(self, tree, without=()):
        # type: (Layout, Iterable[str]) -> None
        for place in sorted(places_of(tree).difference(without)):
            mode = tree["modes"].get(place)
            self.add(place, place, tree["files"].get(place), tree["links"].get(place), mode and int(mode, 8))

    def has(self, place):
        # type: (str) -> bool
        return place in self._taken

    def _take(self, place, content, origin):
        # type: (str, Any, str) -> None
        first_content, first_origin = self._taken.setdefault(place, (content, origin))
        if first_content != content:
            raise FleetError(
                "%s and %s would both be installed as %s." % (first_origin, origin, place),
                "Give each its own `into` in the recipe's artifacts. A `**` in `files` keeps the folders below it.",
            )


def is_inside(place):
    # type: (str) -> bool
    return not {"", ".", ".."}.intersection(place.split("/"))


def folders_above(place):
    # type: (str) -> List[str]
    parts = place.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def places_of(tree):
    # type: (Layout) -> Set[str]
    return set(tree["files"]).union(tree["links"], tree["modes"])


def refuse_our_names(places):
    # type: (Iterable[str]) -> None
    for place in sorted(places):
        if place.startswith(OURS):
            remedy = "Rename it, or give it an `into` in the recipe's artifacts."
            raise FleetError(
                "The artifact %s starts with %s, which is kept for the collection." % (place, OURS), remedy
            )


def own_name(name, tree):
    # type: (str, Layout) -> str
    """Such as `venv`, unless the result has a `venv` of its own."""
    places, below = places_of(tree), name + "/"
    return OURS + name if name in places or any(place.startswith(below) for place in places) else name


def folders_of(tree):
    # type: (Layout) -> List[str]
    """Each before those in it."""
    parents = {place.rpartition("/")[0] + "/" for place in places_of(tree) if "/" in place}
    above = {folder for parent in parents for folder in folders_above(parent)}
    return sorted(above.union(set(tree["modes"]).difference(tree["files"])))


def kept_places(layout):
    # type: (Layout) -> Dict[str, str]
    """Where a prefix has each file of a stored result."""
    archives = {place: KEPT_ARCHIVE % layout["files"][place] for place in layout["archives"]}
    return {place: archives.get(place, place) for place in layout["files"]}


def of_format_1(files, executables):
    # type: (Dict[str, str], Iterable[str]) -> Layout
    """That format has no links, two modes, and goes by the files' names."""
    programs = set(executables)
    return {
        "files": files,
        "links": {},
        "modes": {place: "0755" if place in programs else "0644" for place in files},
        "wheels": sorted(place for place in files if place.endswith(".whl")),
        "archives": sorted(place for place in files if place.endswith(ARCHIVES)),
        "required": sorted(place for place in files if posixpath.dirname(place) == "wheels"),
    }


def version_of(layout, python, in_format=FORMAT):
    # type: (Layout, str, int) -> str
    """The name of a version that was not given one when it was stored."""
    deciding = {name: layout[name] for name in (SHAPE if in_format > 1 else ["files"])}
    return checksum(dict(deciding, format=in_format, python=python if layout["wheels"] else ""))[:12]


def checksum(value):
    # type: (Any) -> str
    return hashlib.sha256(to_bytes(json.dumps(value, sort_keys=True))).hexdigest()
