"""One version of a result, in a folder of that name: what it should hold, and what is wrong with it."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import stat

from ..artifacts import layout as layouts
from ..artifacts import manifests
from ..artifacts.stamps import Stamps
from ..files import remove_tree
from ..paths import raw
from ..records import TEXT, DamagedFile
from . import wheel_files

MYPY = False
if MYPY:
    from typing import Any, Dict, List  # noqa: F401

    from ..artifacts.layout import Layout  # noqa: F401

# In a prefix that the collection has just made, until its smoke test passes. Nobody can be using it yet.
UNTESTED = layouts.OURS + "untested"
# In one whose last check found damage.
DAMAGED = layouts.OURS + "damaged"
_SHAPES = {1: {"files": {TEXT: TEXT}, "python": TEXT}, 2: dict(layouts.TREE_SHAPE, version=TEXT)}
_TO_READ_AND_RUN = 0o500


def read_manifest(path):
    # type: (str) -> Dict[str, Any]
    """Of either format, in the form of the later. Raises DamagedFile, without a remedy."""
    manifest, version = manifests.read(path, _SHAPES, ""), os.path.basename(path)
    if (manifest["version"] if manifest["format"] > 1 else layouts.checksum(manifest)[:12]) != version:
        raise DamagedFile("%s/%s is damaged: it does not match its folder's name." % (path, layouts.MANIFEST))
    if manifest["format"] > 1:
        return dict({"about": {}, "python": "", "wheels": [], "archives": []}, **manifest)
    # It lists neither modes nor what came out of an archive, and the archive itself is gone.
    layout = layouts.of_format_1(manifest["files"], [])
    files = {place: sha256 for place, sha256 in manifest["files"].items() if place not in layout["archives"]}
    return dict(layout, format=1, version=version, about={}, python=manifest["python"], files=files, modes={})


class Prefix:
    """`wrong` has the places that a copy of the result must put right, and `in_venv` those that its wheels can."""

    def __init__(self, path, reads_all=False, is_new=False):
        # type: (str, bool, bool) -> None
        """One that `is_new` was checked while it was written."""
        self.path, self.stamps = path, Stamps(path, reads_all)
        self.members, self.for_pip = {}, []  # type: Dict[str, List[wheel_files.Member]], List[str]
        try:
            self.manifest = read_manifest(path)
        except DamagedFile:
            self.manifest = {}
        self.wrong = [] if self.manifest else [layouts.MANIFEST]
        if is_new:
            self.stamps.keep_all()
        elif self.manifest:
            self.wrong = wrong_places(path, self.manifest, self.stamps)
        if not self.wrong and self.manifest["wheels"]:
            venv = layouts.own_name("venv", self.manifest)
            self.members, self.for_pip = wheel_files.members(path, venv, self.manifest["wheels"])
        self.in_venv = [
            place
            for place, members in sorted(self.members.items())
            if not any(self.stamps.is_right(place, one.measure, wheel_files.measure) for one in members)
        ]

    @property
    def damage(self):
        # type: () -> List[str]
        """Paths."""
        places = self.wrong + self.in_venv + self.for_pip
        return [os.path.join(self.path, place) for place in places] if os.path.isdir(self.path) else [self.path]

    def remember(self):
        # type: () -> None
        """So that a later, quicker check agrees with this one."""
        mark = os.path.join(self.path, DAMAGED)
        if os.path.isdir(self.path) and os.access(self.path, os.W_OK):
            self.stamps.save()
            if not self.wrong:
                remove_tree(mark)
            elif not os.path.lexists(mark):
                os.symlink("see status.yml", mark)


def wrong_places(path, tree, stamps):
    # type: (str, Layout, Stamps) -> List[str]
    def leads_to(place):
        # type: (str) -> bytes
        return os.readlink(raw(path + "/" + place)) if os.path.islink(raw(path + "/" + place)) else b""

    files = sorted(tree["files"].items())
    return (
        [place for place in layouts.folders_of(tree) if not os.path.isdir(raw(path + "/" + place))]
        + [place for place, sha256 in files if not stamps.is_right(place, sha256) or has_lost_rights(path, place, tree)]
        + [place for place, text in sorted(tree["links"].items()) if leads_to(place) != raw(text)]
    )


def has_lost_rights(path, place, tree):
    # type: (str, str, Layout) -> bool
    """Any other change of its mode is its owner's business."""
    wanted = int(tree["modes"].get(place, "0"), 8)
    return bool(wanted & stat.S_IXUSR and wanted & _TO_READ_AND_RUN & ~os.stat(raw(path + "/" + place)).st_mode)
