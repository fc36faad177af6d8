"""The paths that an artifact's `files` matches. Names are UTF-8, whatever the locale."""

from __future__ import absolute_import, division, print_function

import fnmatch
import os
import posixpath
import re

from ansible.module_utils.common.text.converters import to_native

from ..paths import raw

MYPY = False
if MYPY:
    from typing import Iterator, List, Optional, Tuple  # noqa: F401

WILDCARD = re.compile(r"[*?[]")


def matches(root, pattern):
    # type: (str, str) -> List[Tuple[str, str]]
    """Each match's path, and its name below `into`: its own, or its path from the first `**` on."""
    parts = [part for part in pattern.split("/") if part]
    return sorted(set(_matches("/" if pattern.startswith("/") else root, parts, None)))


def names_in(folder):
    # type: (str) -> List[str]
    names = os.listdir(raw(folder)) if os.path.isdir(raw(folder)) else []
    return sorted(to_native(name, errors="surrogate_or_strict") for name in names)


def is_real_folder(path):
    # type: (str) -> bool
    return os.path.isdir(raw(path)) and not os.path.islink(raw(path))


def _matches(path, parts, kept):
    # type: (str, List[str], Optional[str]) -> Iterator[Tuple[str, str]]
    if not parts:
        if os.path.lexists(raw(path)):
            name = posixpath.basename(path) if kept is None else kept
            yield path, "." if name == ".." else name
        return
    part, rest = parts[0], parts[1:]
    if part == "**":
        kept = kept or ""
        names = names_in(path)
        steps = [(name, parts) for name in names if is_real_folder(posixpath.join(path, name))] + [("", rest)]
        steps = steps if rest else [(name, rest) for name in names]
    elif WILDCARD.search(part):
        # As in a shell, only a dot matches a name's leading dot.
        visible = [name for name in names_in(path) if part.startswith(".") or not name.startswith(".")]
        steps = [(name, rest) for name in visible if fnmatch.fnmatchcase(name, part)]
    else:
        steps = [(part, rest)]
    for name, left in steps:
        for found in _matches(posixpath.join(path, name), left, None if kept is None else posixpath.join(kept, name)):
            yield found
