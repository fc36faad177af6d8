"""Reads the JSON files that the collection stores. An SD card can damage any of them."""

from __future__ import absolute_import, division, print_function

import errno
import hashlib
import json
import os

from ansible.module_utils.common.text.converters import to_native

from .errors import FleetError

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict  # noqa: F401

TEXT = type(b"".decode())
NUMBER = (int, type(1 << 64), float)
NOTHING = type(None)


class DamagedFile(FleetError):
    pass


def sealed(record, is_for_reading=False):
    # type: (Dict[str, Any], bool) -> str
    """The record as JSON, with a checksum by which a flipped bit shows even inside a number or a path.

    It is one line, or for reading one value a line. json's own `indent` is slow for thousands of files.
    """
    layout = {"separators": (",\n", ": "), "sort_keys": True} if is_for_reading else {}  # type: Dict[str, Any]
    return json.dumps(dict(record, seal=_seal(json.loads(json.dumps(record)))), **layout)


def read_record(path, shape, remedy, newest_format=1, object_hook=None):
    # type: (str, Any, str, int, Any) -> Any
    """None where there is no such file. A damaged one is named, with the remedy."""
    if not os.path.lexists(path):
        return None
    return parse_record(read_bytes(path), shape, path, remedy, newest_format, object_hook)


def read_or_set_aside(path, shape, warn, newest_format=1, object_hook=None):
    # type: (str, Any, Callable[[str], None], int, Any) -> Any
    """For what can be learnt again. A damaged file gets the suffix .damaged, and counts as missing."""
    try:
        return read_record(path, shape, "", newest_format, object_hook)
    except DamagedFile as error:
        warn(set_aside(path, to_native(error.cause)))
        return None


def set_aside(path, cause):
    # type: (str, str) -> str
    """Never over an earlier one. Returns the warning."""
    aside, number = path + ".damaged", 1
    while os.path.lexists(aside):
        number += 1
        aside = "%s.damaged-%d" % (path, number)
    os.rename(path, aside)
    return "%s It was set aside as %s." % (cause, os.path.basename(aside))


def read_bytes(path):
    # type: (str) -> bytes
    """Nothing, where the card cannot give the file back. Missing permission is no damage."""
    try:
        with open(path, "rb") as stream:
            return stream.read()
    except EnvironmentError as error:
        if error.errno == errno.EACCES:
            raise FleetError("This user may not read %s." % path, "Run as its owner, or give it to this user.")
        return b""


def parse_record(content, shape, path, remedy="", newest_format=1, object_hook=None):
    # type: (bytes, Any, str, str, int, Any) -> Any
    try:
        record = json.loads(content.decode("utf-8"), object_hook=object_hook)
    except ValueError:
        raise DamagedFile("%s is damaged: it cannot be read as JSON." % path, remedy)
    if has_shape(record, {"seal": object}) and record.pop("seal") != _seal(record):
        raise DamagedFile("%s is damaged: it does not match its checksum." % path, remedy)
    if has_shape(record, {"format": int}) and record["format"] > newest_format:
        raise FleetError(
            "%s was written by a newer edgebuild.fleet." % path,
            "Upgrade the collection. If no newer one has run here, the file is damaged. %s" % (remedy or "Delete it."),
        )
    if not has_shape(record, shape):
        raise DamagedFile("%s is damaged: it lacks what such a file holds." % path, remedy)
    return record


def has_shape(value, shape):
    # type: (Any, Any) -> bool
    """A shape is a type or a tuple of types, [each item's shape], {TEXT: each value's}, or {required key: its}."""
    if isinstance(shape, list):
        return isinstance(value, list) and all(has_shape(item, shape[0]) for item in value)
    if not isinstance(shape, dict):
        return isinstance(value, shape)
    if not isinstance(value, dict):
        return False
    if shape.get(TEXT) is TEXT:
        return all(isinstance(item, TEXT) for item in value.values())
    if TEXT in shape:
        return all(has_shape(item, shape[TEXT]) for item in value.values())
    return all(key in value and has_shape(value[key], part) for key, part in shape.items())


def _seal(record):
    # type: (Dict[str, Any]) -> str
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode("ascii")).hexdigest()[:16]
