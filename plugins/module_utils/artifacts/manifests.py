"""The manifest of an entry in the store, or of a prefix. A checksum of its own shows any flipped bit."""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.common.text.converters import to_native

from ..files import write_atomically
from ..paths import raw
from ..records import TEXT, DamagedFile, has_shape, read_record, sealed
from .layout import FORMAT, MANIFEST, OURS, own_name

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


def own_path(folder, name):
    # type: (str, str) -> str
    """Where an entry or a prefix has the collection's `name`, such as `cuda`."""
    moved = os.path.join(folder, OURS + name)
    return moved if os.path.lexists(raw(moved)) else os.path.join(folder, name)


def write(folder, manifest, tree):
    # type: (str, Dict[str, Any], Dict[str, Any]) -> None
    text = sealed(manifest, is_for_reading=True)
    write_atomically(os.path.join(folder, own_name(MANIFEST, tree)), text + "\n")


def read(folder, shapes, remedy):
    # type: (str, Dict[int, Any], str) -> Dict[str, Any]
    """`shapes` has that of each format. One of format 1 may lack the checksum, and is for the caller to prove."""
    path = own_path(folder, MANIFEST)
    manifest = read_record(path, {"format": int}, remedy, FORMAT)
    if manifest is None:
        raise DamagedFile("%s is missing." % path, remedy)
    if not has_shape(manifest, shapes.get(manifest["format"], ())):
        raise DamagedFile("%s is damaged: it lacks what such a file holds." % path, remedy)
    return native(manifest)


def native(value):
    # type: (Any) -> Any
    """Python 2 reads JSON as unicode."""
    if str is TEXT:
        return value
    if isinstance(value, dict):
        return {native(key): native(item) for key, item in value.items()}
    if isinstance(value, list):
        return [native(item) for item in value]
    return to_native(value, nonstring="passthru")
