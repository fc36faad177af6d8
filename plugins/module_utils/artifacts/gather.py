"""From a recipe's artifacts and a finished build to the result's layout."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import posixpath
import stat
from collections import namedtuple

from ansible.module_utils.common.text.converters import to_native

from ..errors import FleetError
from ..files import file_sha256
from ..paths import is_within, raw, real
from . import wheels
from .layout import ARCHIVES, Assembly
from .matching import is_real_folder, matches, names_in

MYPY = False
if MYPY:
    from typing import Callable, Dict, List, Optional, Tuple  # noqa: F401

    from .layout import Layout  # noqa: F401

# role: "wheels", "archives", or "" for what is only copied
Match = namedtuple("Match", "path place role")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\n"


def select(root, artifacts, warn):
    # type: (str, List[Dict[str, str]], Callable[[str], None]) -> List[Match]
    selected = []
    for artifact in artifacts:
        into, pattern = artifact.get("into") or "", artifact["files"]
        if os.path.isabs(into) or ".." in into.split("/"):
            raise FleetError("An artifact's `into` (%s) must be a folder inside the prefix." % into)
        found = [
            Match(path, posixpath.normpath(posixpath.join(into, name)), _role(pattern, path))
            for path, name in matches(root, pattern)
        ]
        if not found:
            raise FleetError("The build made no %s in %s." % (pattern, root), "Check the recipe's artifacts.")
        statuses = {one.path: os.stat(raw(one.path)) for one in found if one.role == "wheels"}
        stale = wheels.left_out({path: (one.st_mtime, one.st_ctime) for path, one in statuses.items()})
        for path, reason in sorted(stale.items()):
            warn("%s is left out of the result: %s." % (path, reason))
        selected += [one for one in found if one.path not in stale]
    _refuse_twins([one.path for one in selected if one.role == "wheels"])
    return selected


def gather(root, selected):
    # type: (str, List[Match]) -> Tuple[Layout, Dict[str, str]]
    """The layout, and a file on this host for each of its checksums."""
    gatherer = _Gatherer(root)
    try:
        for one in selected:
            gatherer.take(real(one.path) if one.role else one.path, one.place, one.path, stays=one.role != "archives")
        gatherer.settle_links()
    except EnvironmentError as error:
        raise FleetError("Cannot read the artifact %s: %s." % (to_native(error.filename), error.strerror))
    roles = {role: sorted({one.place for one in selected if one.role == role}) for role in ("wheels", "archives")}
    return dict(gatherer.assembly.tree, required=[], **roles), gatherer.sources


def _role(pattern, path):
    # type: (str, str) -> str
    """What is in a folder that ships whole, as with `config/**`, stays as it is."""
    if pattern.rstrip("/").endswith("**") or not os.path.isfile(raw(path)):
        return ""
    return "wheels" if path.endswith(".whl") else "archives" if path.endswith(ARCHIVES) else ""


def _refuse_twins(paths):
    # type: (List[str]) -> None
    first = {}  # type: Dict[str, str]
    for path in paths:
        other = first.setdefault(wheels.project_of(path), path)
        if real(other) != real(path):
            cause = "%s and %s are wheels of one project, and only one can be installed." % (other, path)
            raise FleetError(cause, "Take one out of the recipe's artifacts.")


class _Gatherer:
    def __init__(self, root):
        # type: (str) -> None
        self.assembly = Assembly()
        self.sources = {}  # type: Dict[str, str]
        self._root = root
        # Bazel's output base is wherever its links in the workspace lead.
        outputs = [real(posixpath.join(root, name)) for name in names_in(root)]
        self._build = [root, real(root)] + [path.partition("/execroot/")[0] for path in outputs if "/execroot/" in path]
        self._pending = []  # type: List[Tuple[str, str, str]]
        self._real_path_at = {}  # type: Dict[str, str]
        self._place_of = {}  # type: Dict[str, str]

    def take(self, path, place, shown, stays=True):
        # type: (str, str, str, bool) -> None
        """`shown` is its name in messages. What `stays` will be in the prefix, for links to lead to."""
        origin, mode = posixpath.relpath(shown, self._root), os.lstat(raw(path)).st_mode
        _require_utf8(place, origin)
        if stays:
            self._real_path_at[place] = real(path)
        if stat.S_ISLNK(mode):
            self._pending.append((path, place, shown))
            return
        if stays:
            self._place_of.setdefault(real(path), place)
        if stat.S_ISREG(mode):
            _require_content(path, origin)
            sha256 = file_sha256(raw(path))
            self.sources[sha256] = real(path)
            self.assembly.add(place, origin, sha256=sha256, mode=mode)
        elif not is_real_folder(path):
            raise FleetError("The artifact %s is neither a file, a folder nor a link." % origin)
        elif place != ".":
            self.assembly.add(place, origin, mode=mode)
        for name in names_in(path):
            below = posixpath.normpath(posixpath.join(place, name))
            self.take(posixpath.join(path, name), below, posixpath.join(shown, name))

    def settle_links(self):
        # type: () -> None
        """After the files, since a link's fate depends on what else ships."""
        while self._pending:
            path, place, shown = self._pending.pop(0)
            origin, text = posixpath.relpath(shown, self._root), self._text_on_a_host(path, place)
            if text:
                _require_utf8(text, origin)
                self.assembly.add(place, origin, link=text)
            elif os.path.exists(raw(path)):
                self.take(real(path), place, shown)
            else:
                cause = "The artifact %s is a link to %s, which the build did not make." % (origin, real(path))
                raise FleetError(cause, "Check the recipe's targets and artifacts.")

    def _text_on_a_host(self, path, place):
        # type: (str, str) -> Optional[str]
        """None where the link would dangle there, and must give what it leads to."""
        text, target = to_native(os.readlink(raw(path)), errors="surrogate_or_strict"), real(path)
        folder = posixpath.dirname(place)
        if posixpath.isabs(text):
            if not any(is_within(end + "/", part) for part in self._build for end in (text, target)):
                return text
        elif not os.path.exists(raw(path)) or self._leads_to(posixpath.join(folder, text), place) == target:
            return text
        return posixpath.relpath("/" + self._place_of[target], "/" + folder) if target in self._place_of else None

    def _leads_to(self, path, link):
        # type: (str, str) -> Optional[str]
        place = posixpath.normpath(path)
        return self._real_path_at.get(place) if place != link else None


def _require_content(path, origin):
    # type: (str, str) -> None
    with open(raw(path), "rb", 0) as stream:
        if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise FleetError(
                "The artifact %s is only a pointer to a file in Git LFS, which is not fetched." % origin,
                "Give a folder as the source, and run `git lfs pull` in it. Or leave the file out of the artifacts.",
            )


def _require_utf8(name, origin):
    # type: (str, str) -> None
    try:
        raw(name).decode("utf-8")
    except UnicodeError:
        shown = to_native(raw(origin).decode("utf-8", "replace"))
        raise FleetError("The artifact %s has a name that is not UTF-8." % shown, "Rename it, or leave it out.")
