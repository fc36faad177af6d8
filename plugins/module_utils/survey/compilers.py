"""What a compiler that was given by its path says that it is."""

from __future__ import absolute_import, division, print_function

import re

from .. import programs

MYPY = False
if MYPY:
    from typing import Dict, List  # noqa: F401

# Clang defines GCC's macros too.
_MACROS = (
    ("clang", ("__clang_major__", "__clang_minor__", "__clang_patchlevel__")),
    ("gcc", ("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__")),
)


def describe_compilers(paths):
    # type: (List[str]) -> List[Dict[str, str]]
    """Each one's `path`, `name` and `version`. One that is missing, or is no C compiler, is left out."""
    found = []
    for path in paths:
        output = programs.attempt([path, "-dM", "-E", "-x", "c", "-"]).output
        defined = dict(re.findall(r"(?m)^#define (\w+) (\d+)$", output))
        for name, macros in [(name, macros) for name, macros in _MACROS if set(macros) <= set(defined)][:1]:
            found.append({"path": path, "name": name, "version": ".".join(defined[macro] for macro in macros)})
    return found
