"""Named edits to a source tree."""

from __future__ import absolute_import, division, print_function

import os
import re
import stat

from .errors import FleetError
from .files import expand, make_dirs, read_text, write_atomically
from .paths import is_within, real, real_folder

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

    Fixup = Dict[str, Any]

REPOSITORY_NAME = r"\w[\w.~+-]*"
FIXUP_SPEC = {
    "name": {"type": "str", "required": True},
    "files": {"type": "list", "elements": "str", "required": True},
    "find": {"type": "str"},
    "replace": {"type": "str"},
    "regex": {"type": "bool", "default": False},
    "content": {"type": "str"},
}  # type: Dict[str, Dict[str, Any]]


def with_defaults(fixups):
    # type: (List[Fixup]) -> List[Fixup]
    return [dict({name: option.get("default") for name, option in FIXUP_SPEC.items()}, **fixup) for fixup in fixups]


def check(fixup):
    # type: (Fixup) -> None
    name = fixup["name"]
    if fixup["content"] is None and not (fixup["find"] and fixup["replace"]):
        raise FleetError(
            "The fix-up '%s' has neither content nor both find and replace." % name,
            "To delete text, replace it by a comment: that shows a later run that the edit was made.",
        )
    if any(os.path.isabs(path) or ".." in path.split("/") for path in fixup["files"]):
        raise FleetError("The fix-up '%s' names a file outside the source tree." % name)
    try:
        re.compile(fixup["find"] if fixup["regex"] else "")
    except re.error as error:
        raise FleetError("The fix-up '%s' has a bad regular expression: %s." % (name, error))


def edited(text, fixup):
    # type: (str, Fixup) -> Optional[str]
    """The text with the fix-up made, or None where it has neither the text to find nor the result."""
    find, replace = fixup["find"], fixup["replace"]
    if fixup["regex"]:
        result = re.sub("(?m)" + find, replace, text)
        literal_parts = re.split(r"\\(?:\d+|g<\w+>|.)", replace)
        return result if result != text or all(part in text for part in literal_parts) else None
    if find not in text and replace not in text:
        return None
    # A replacement that contains what it replaces must not be found again.
    finished_parts = text.split(replace) if find in replace else [text]
    return replace.join(part.replace(find, replace) for part in finished_parts)


def plan_edits(root, fixups):
    # type: (str, List[Fixup]) -> Dict[str, str]
    """The new text of each file that must change. Nothing is written, so a fix-up that fails leaves no half edit."""
    texts, misfits = {}, []  # type: Dict[str, str], List[str]
    for fixup in fixups:
        check(fixup)
        for pattern in fixup["files"]:
            if fixup["content"] is not None:
                texts[os.path.join(root, pattern)] = fixup["content"]
                continue
            paths = [path for path in expand(root, pattern) if "/.git/" not in path[len(root) :]]
            results = {path: edited(texts.get(path) or read_text(path) or "", fixup) for path in paths}
            if all(text is None for text in results.values()):
                misfits.append(_not_found(fixup, pattern, bool(paths)))
            texts.update((path, text) for path, text in results.items() if text is not None)
    if misfits:
        raise FleetError("\n".join(misfits), "Use the source that it was written for, or change the fix-up.")
    edits = {path: text for path, text in texts.items() if text != read_text(path)}
    for path in edits:
        if not is_within(real_folder(path), real(root)):
            raise FleetError("A fix-up would change %s, to which a link leads out of %s." % (real_folder(path), root))
    return edits


def write_edits(texts):
    # type: (Dict[str, str]) -> None
    for path, text in texts.items():
        make_dirs(os.path.dirname(path))
        write_atomically(path, text, stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else 0o644)


def _not_found(fixup, pattern, file_exists):
    # type: (Fixup, str, bool) -> str
    reason = "does not contain %r" % fixup["find"][:200] if file_exists else "does not exist"
    return "The fix-up '%s' does not fit this source: %s %s." % (fixup["name"], pattern, reason)
