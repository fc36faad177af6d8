"""Writes a prefix. A new one appears whole or not at all. In one that exists, only what is wrong is replaced."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import errno
import hashlib
import os
import shutil

from ..artifacts import layout as layouts
from ..artifacts import manifests, unpacking
from ..artifacts.stamps import Stamps
from ..elf import MAGIC
from ..errors import FleetError
from ..files import file_sha256, make_dirs
from ..paths import raw
from . import prefixes, wheel_files

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Set  # noqa: F401

    from ..artifacts.layout import Layout  # noqa: F401


class Staging:
    """Takes each of a layout's files straight to its place in a scratch folder, so that it is written only once."""

    def __init__(self, folder, layout, keeps_archives):
        # type: (str, Layout, bool) -> None
        self.folder, self._layout, self._keeps_archives = folder, layout, keeps_archives
        # A file for each checksum.
        self.sources = {}  # type: Dict[str, str]
        # The places that are known to hold no ELF file.
        self.plain = set()  # type: Set[str]
        self._written = set()  # type: Set[str]
        self._places = {}  # type: Dict[str, List[str]]
        self._own = {}  # type: Dict[str, str]
        layouts.Assembly().add_tree(layout)
        for place, kept in sorted(layouts.kept_places(layout).items()):
            self._places.setdefault(layout["files"][place], []).append(kept)
        for place in layouts.folders_of(layout):
            os.mkdir(raw(folder + "/" + place), 0o755)

    def write(self, sha256, content):
        # type: (str, bytes) -> None
        self._require(sha256, hashlib.sha256(content).hexdigest())
        for place in self._places[sha256]:
            self.sources[sha256] = path = self.folder + "/" + place
            # A file object would take longer than the write.
            descriptor, written = os.open(raw(path), os.O_WRONLY | os.O_CREAT, 0o644), 0
            try:
                os.fchmod(descriptor, int(self._layout["modes"].get(place, "0644"), 8))
                while written < len(content):
                    written += os.write(descriptor, content[written:])
            finally:
                os.close(descriptor)
            self._written.add(place)
            if not content.startswith(MAGIC):
                self.plain.add(place)

    def take(self, sha256, source, may_move=False):
        # type: (str, str, bool) -> None
        paths = sorted({self.folder + "/" + place for place in self._places[sha256]})
        (os.rename if may_move else shutil.copyfile)(raw(source), raw(paths[0]))
        self._require(sha256, file_sha256(raw(paths[0])))
        self.sources[sha256] = paths[0]
        for path in paths[1:]:
            shutil.copyfile(raw(paths[0]), raw(path))

    def keep(self, place, source):
        # type: (str, str) -> None
        """A file of the collection's own, which is checked along with the result's."""
        shutil.copyfile(raw(source), raw(self.folder + "/" + place))
        self._own[place] = file_sha256(raw(source))

    def finish(self):
        # type: () -> Layout
        """The tree as it is installed."""
        layout, folder = self._layout, self.folder
        for sha256 in set(self._places).difference(self.sources):
            self._require(sha256, "none")
        tree = unpacking.installed_tree(layout, self.sources)
        for place in layouts.folders_of(tree):
            make_dirs(raw(folder + "/" + place))  # type: ignore[arg-type]
        unpacking.write_members(folder, layout, self.sources)
        for place in set(tree["modes"]).difference(self._written):
            os.chmod(raw(folder + "/" + place), int(tree["modes"][place], 8))
        for place, text in tree["links"].items():
            os.symlink(raw(text), raw(folder + "/" + place))
        archives = {layouts.KEPT_ARCHIVE % sha256: sha256 for sha256 in map(layout["files"].get, layout["archives"])}
        for place in () if self._keeps_archives else archives:
            os.unlink(raw(folder + "/" + place))
        tree["files"].update(self._own, **(archives if self._keeps_archives else {}))
        return tree

    def _require(self, sha256, found):
        # type: (str, str) -> None
        if found != sha256:
            cause = "The copy of %s is damaged or incomplete: its sha256 is %s, not %s."
            raise FleetError(
                cause % (self._places[sha256][0], found, sha256), "Nothing was installed. Run the same command again."
            )


def put_in_place(module, staged, path, manifest):
    # type: (Any, str, str, Dict[str, Any]) -> List[str]
    """The places that were repaired."""
    manifests.write(staged, manifest, manifest)
    stamps = Stamps(staged)
    for place, sha256 in manifest["files"].items():
        stamps.vouch(place, sha256)
    stamps.save()
    open(os.path.join(staged, prefixes.UNTESTED), "w").close()
    module.run_command(["sync"])
    try:
        os.rename(staged, path)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
        return _mend(path, staged, manifest)
    return []


def mend_venv(prefix):
    # type: (prefixes.Prefix) -> None
    """What only pip can make again is moved out of its way."""
    for found in (raw(os.path.join(prefix.path, place)) for place in prefix.for_pip):
        if os.path.isfile(found) or os.path.islink(found):
            _set_aside(found)
    for place in prefix.in_venv:
        member, path = prefix.members[place][-1], os.path.join(prefix.path, place)
        _set_aside(raw(path))
        wheel_files.restore(member, path)
        prefix.stamps.vouch(place, member.measure)


def _mend(path, staged, manifest):
    # type: (str, str, Dict[str, Any]) -> List[str]
    """What is replaced may be a user's edit, so it is kept."""
    found, stamps = prefixes.Prefix(path), Stamps(path, reads_all=True)
    wrong = prefixes.wrong_places(path, manifest, stamps)
    for place in wrong:
        source, target = (raw(os.path.join(folder, place)) for folder in (staged, path))
        if os.path.lexists(source):  # Unless it came with its folder.
            if not (place.startswith(layouts.OURS) or stamps.is_right(place, manifest["files"].get(place, ""))):
                _set_aside(target)
            os.rename(source, target)
    manifests.write(path, manifest, manifest)
    # Release 0.2.0 made no links and none of our own files.
    is_earlier = found.manifest.get("format") == 1
    added = [place for place in wrong if is_earlier and (place in manifest["links"] or place.startswith(layouts.OURS))]
    return [place for place in wrong if place not in added] or found.wrong


def _set_aside(path):
    # type: (bytes) -> None
    aside = path
    while os.path.lexists(aside):
        aside += b".damaged"
    if aside != path:
        os.rename(path, aside)
