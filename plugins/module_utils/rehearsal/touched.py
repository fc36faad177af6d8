"""The compiles that read a file which a fix-up has edited."""

from __future__ import absolute_import, division, print_function

import re

from .. import fixups as edits
from ..files import expand, read_text
from ..paths import real
from .picks import Wish

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple  # noqa: F401

    from .graph import Action  # noqa: F401

_HEADER = re.compile(r".*\.(h|hh|hpp|hxx|cuh|inc|inl|def)$")
_INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*["<](?:\.\./)*([^">]+)[">]')
_MOST_FILES = 40
_CANDIDATES = 3


def wishes(trees, compiles):
    # type: (Dict[str, List[Dict[str, Any]]], List[Action]) -> Tuple[List[Wish], List[str]]
    """`trees` has each folder's fix-ups. Also gives the edited headers that no source includes by itself."""
    names = {real(path): path[len(tree) + 1 :] for tree in trees for path in _edited(tree, trees[tree])}
    readers = {path: [] for path in names}  # type: Dict[str, List[Action]]
    headers = [path for path in names if _HEADER.match(path)]
    for action in compiles if names else []:
        included = _INCLUDE.findall(read_text(action.source) or "") if headers and action.source else []
        own = [path for path in headers if any(path.endswith("/" + name) for name in included)]
        for path in own + [real(action.source)]:
            readers.get(path, []).append(action)
    found = [Wish("the edit of " + names[path], readers[path][:_CANDIDATES], True) for path in sorted(names)]
    unread = sorted(names[path] for path in headers if not readers[path])
    return [wish for wish in found if wish.candidates][:_MOST_FILES], unread


def _edited(tree, fixups):
    # type: (str, List[Dict[str, Any]]) -> List[str]
    return [
        path
        for fixup in edits.with_defaults(fixups)
        for pattern in fixup["files"]
        for path in expand(tree, pattern)
        if fixup["content"] is not None or edits.edited(read_text(path) or "", fixup) is not None
    ]
