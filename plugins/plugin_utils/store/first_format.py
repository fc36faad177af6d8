"""Results with a manifest of format 1. Pure.

It has no checksum of its own. Its files were collected without folders, with one wheel for each artifact, and with the
last of those that have one name.
"""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from ...module_utils.artifacts import layout
from ...module_utils.artifacts.matching import WILDCARD
from ...module_utils.records import TEXT, has_shape

Manifest = Mapping[str, Any]


def contradiction(manifest: Manifest) -> str:
    """Most of it says something twice. The files' names and checksums are proved by the files."""
    names = [posixpath.basename(place) for place in manifest["files"] if place.endswith(".whl")]
    # One that says whether it is complete was written again, with a checksum.
    if "complete" not in manifest and layout.checksum(manifest["recipe"]) != manifest["key"]:
        return "its recipe does not match its key"
    if not set(manifest["executables"]) <= set(manifest["files"]):
        return "it has a program that is not among its files"
    if not set(manifest["packages"]) <= {"==".join(name.split("-")[:2]) for name in names}:
        return "it has a package that is not among its wheels"
    if not all(map(layout.is_inside, manifest["files"])):
        return "it has a file outside its folder"
    if not has_shape(manifest["recipe"].get("artifacts", []), [{"files": TEXT, "into": TEXT}]):
        return "it lacks what such a file holds"
    return ""


def doubt(manifest: Manifest) -> str:
    """The `files` of an artifact whose matches may not all be there."""
    if manifest["format"] > 1 or manifest.get("complete"):
        return ""
    artifacts = manifest["recipe"].get("artifacts", [])
    # TensorFlow's and DeepSpeech's packaging make one wheel in a folder.
    one_wheel = "speech" in manifest["recipe"] or "//tensorflow/tools/pip_package:" in str(manifest["recipe"])
    doubtful = [one["files"] for one in artifacts if _may_lose_matches(one["files"], one_wheel)]
    for place in manifest["files"]:
        wanting = {one["files"] for one in artifacts if _could_fill(one, place)}
        doubtful += sorted(wanting) if len(wanting) > 1 or place == layout.MANIFEST else []
    return next(iter(doubtful), "")


def is_surely_wrong(manifest: Manifest) -> bool:
    """Worth a whole build, where a mere doubt is only worth a look at a tree that is built already."""
    return "**" in str(manifest["recipe"].get("artifacts")) or layout.MANIFEST in manifest["files"]


def _may_lose_matches(pattern: str, one_wheel: bool) -> bool:
    folder, name = posixpath.split(pattern)
    if name.endswith(".whl") and not one_wheel and WILDCARD.search(name.partition("-")[0]):
        return True
    could_be_a_folder = WILDCARD.search(name.rpartition(".")[2])
    return bool(WILDCARD.search(folder) or could_be_a_folder)


def _could_fill(artifact: Mapping[str, str], place: str) -> bool:
    folder, name = posixpath.split(place)
    if name.endswith(".whl"):
        return False
    is_there = posixpath.normpath(artifact["into"]) == posixpath.normpath(folder)
    return is_there and fnmatchcase(name, posixpath.basename(artifact["files"]))
