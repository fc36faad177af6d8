"""Writes what recipes give on many boards as a text in which each distinct value of a recipe appears once."""

import hashlib
import shlex
import textwrap
from string import ascii_letters

HEAD = """\
# What every shipped recipe runs on the boards of tests/support/boards.py. `make snapshot` writes it.
# Boards with equal commands share a letter. A line with [letters] holds for those, and any other for all that build.
# WORK is the recipe's work folder, and SYSTEM the system's PATH. Scripts are at the end.
"""
_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def render(recipes):
    """Each recipe has for each board a refusal's text, or its settings: texts, lists of words and mappings."""
    scripts = {}
    sections = [_section(name, boards, scripts) for name, boards in recipes.items()]
    sections += [f"== {name}\n{textwrap.indent(text, '  ')}" for name, text in sorted(scripts.items())]
    return "\n".join([HEAD, *sections])


def short_digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def _section(recipe, boards, scripts):
    def shown(text):
        text = text.replace(f"/b/work/{recipe}", "WORK").replace(_SYSTEM_PATH, "SYSTEM")
        if text.startswith("#!"):
            scripts[name := f"script-{short_digest(text)}"] = text
            return name
        return text

    builds = {board: _entries(found, shown) for board, found in boards.items() if not isinstance(found, str)}
    kinds = dict(zip(ascii_letters, _inverted(builds).items(), strict=False))
    lines = [f"== {recipe}", *(f"{letter}: {_names(names)}" for letter, (_, names) in kinds.items())]
    entries = dict.fromkeys(entry for found in builds.values() for entry in found)
    holders = {entry: "".join(letter for letter, (own, _) in kinds.items() if entry in own) for entry in entries}
    # The items of a mapping that the same boards have share a line.
    places = {entry: (entry[0], "" if len(letters) == len(kinds) else letters) for entry, letters in holders.items()}
    order = [name for found in boards.values() if not isinstance(found, str) for name in found]
    for (name, letters), own in sorted(_inverted(places).items(), key=lambda item: order.index(item[0][0])):
        lines.append(f"  {name}{f' [{letters}]' if letters else ''}: {' '.join(text for _, text in own)}")
    refusals = {board: found for board, found in boards.items() if isinstance(found, str)}
    lines += [f"not on {_names(names)}: {cause}" for cause, names in _inverted(refusals).items()]
    return "\n".join([*lines, ""])


def _entries(settings, shown):
    entries = []
    for name, value in settings.items():
        if isinstance(value, dict):
            entries += [(name, f"{key}={shlex.quote(shown(text))}") for key, text in sorted(value.items())]
        elif value:
            entries.append((name, shlex.join(map(shown, value)) if isinstance(value, list) else shown(value)))
    return tuple(entries)


def _inverted(mapping):
    inverted = {}
    for key, value in mapping.items():
        inverted.setdefault(value, []).append(key)
    return inverted


def _names(boards):
    """Like "nano,tx2@32.7.1"."""
    systems = _inverted({board: board.partition("@")[2] for board in boards})
    return " ".join(f"{','.join(name.partition('@')[0] for name in names)}@{one}" for one, names in systems.items())
