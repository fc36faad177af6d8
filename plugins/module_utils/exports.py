"""Which symbols a shared library fails to export, and why. Pure."""

from __future__ import absolute_import, division, print_function

import re

from .diagnosis.engine import for_kind
from .errors import FleetError

MYPY = False
if MYPY:
    from typing import Dict, Iterable, List, Tuple  # noqa: F401

    from .elf import Symbol  # noqa: F401

    # A key of _REASONS, and the file that shows it.
    Reason = Tuple[str, str]

# The most telling comes first.
_REASONS = (
    (
        "hidden",
        "compiled into %s with hidden visibility",
        'Mark the hidden ones for export in their header, with __attribute__((visibility("default"))), or take '
        "-fvisibility=hidden out of the flags. Linking the static archive instead only moves the error to its "
        "dependencies.",
    ),
    (
        "local",
        "inside %s, but made local by the link",
        "Add the local ones to the linker's version script, or export them in their header.",
    ),
    (
        "mangled",
        "in %s under a C++ name",
        'Declare those with a C++ name inside extern "C".',
    ),
    (
        "unlinked",
        "in %s, but left out of the library by the link",
        "Put the source of those left out in the library's own srcs, or give their cc_library alwayslink = 1.",
    ),
    (
        "absent",
        "not defined in %s or in the objects beside it",
        "Those that are not defined belong to another version of the source: pin the one that the recipe was written "
        "for, or correct the list of exports.",
    ),
)
_RANK = {reason[0]: rank for rank, reason in enumerate(_REASONS)}
_NAME_PART = re.compile(r"(B?)(\d+)|(C[1-3])|(D[0-2])")


def source_name(symbol):
    # type: (str) -> str
    """A mangled member's name without its parameters, such as DeepSpeech::Model::~Model. Others stay as they are."""
    start = re.match(r"_ZN[rVK]*", symbol)
    if not start:
        return symbol
    parts, position = [], start.end()  # type: Tuple[List[str], int]
    while not symbol.startswith("E", position):
        match = _NAME_PART.match(symbol, position)
        if not match or not (parts or match.group(2)):
            return symbol
        is_abi_tag, length, dummy, destructor = match.groups()
        position = match.end() + int(length or 0)
        if not length:
            parts.append(("~" if destructor else "") + parts[-1])
        elif not is_abi_tag:
            parts.append(symbol[match.end() : position])
    return "::".join(parts)


def unexported(wanted, dynamic_symbols):
    # type: (List[str], Iterable[Symbol]) -> List[str]
    """A wanted name is a symbol as the linker spells it, or a C++ name that stands for any of its overloads."""
    names = [symbol.name for symbol in dynamic_symbols if symbol.defined and not (symbol.local or symbol.hidden)]
    exported = set(names) | set(map(source_name, names))
    return [name for name in wanted if name not in exported]


def reasons_for(missing, library, tables):
    # type: (List[str], str, Iterable[Tuple[str, Iterable[Symbol]]]) -> Dict[str, Reason]
    """`tables` has the symbols of the library, and of the archives and objects that went into it, by file name."""
    reasons = dict.fromkeys(missing, ("absent", library))
    as_cpp = {"_Z%d%s" % (len(name), name): name for name in missing}
    cpp_prefixes = tuple(as_cpp)
    for file_name, symbols in tables:
        for symbol in symbols:
            if not symbol.defined:
                continue
            name = symbol.name if symbol.name in reasons else source_name(symbol.name)
            found = "hidden" if symbol.hidden else "local" if symbol.local else "unlinked"
            if symbol.name.startswith(cpp_prefixes):
                name, found = next(as_cpp[key] for key in as_cpp if symbol.name.startswith(key)), "mangled"
            # Some linkers keep the mark "hidden" in the library, but the object that has it is the one to name.
            if name in reasons and (_RANK[found] < _RANK[reasons[name][0]] or reasons[name] == (found, library)):
                reasons[name] = (found, file_name)
    return reasons


def export_failure(library, wanted, reasons):
    # type: (str, List[str], Dict[str, Reason]) -> FleetError
    missing = [name for name in wanted if name in reasons]
    evidence, remedies = [], []
    for key, words, remedy in _REASONS:
        files = sorted({file_name for found, file_name in reasons.values() if found == key})
        for file_name in files:
            names = [name for name in missing if reasons[name] == (key, file_name)]
            evidence.append("%s: %s" % (", ".join(names), words % file_name))
        remedies += [remedy] if files else []
    cause = "%s does not export %d of the %d symbols that its users need:" % (library, len(missing), len(wanted))
    diagnosis = dict(for_kind("undefined_symbol_link", evidence), remedy=" ".join(remedies))
    return FleetError("\n  ".join([cause] + evidence), diagnosis["remedy"], diagnosis=diagnosis, missing=missing)
