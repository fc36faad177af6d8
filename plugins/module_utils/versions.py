"""Dotted version numbers."""

from __future__ import absolute_import, division, print_function

import re

from .errors import FleetError

MYPY = False
if MYPY:
    from typing import Tuple  # noqa: F401


def version_tuple(text):
    # type: (str) -> Tuple[int, ...]
    """The first dotted number in text: "0.24.1- (@non-git)" gives (0, 24, 1), and no number gives ()."""
    match = re.search(r"\d+(?:\.\d+)*", text)
    return tuple(int(part) for part in match.group(0).split(".")) if match else ()


def version_text(value, name):
    # type: (object, str) -> str
    """A version from a user's file. YAML reads an unquoted 1.10 as 1.1, so a float cannot be trusted."""
    if isinstance(value, float):
        raise FleetError(
            "%s was read as the number %s, which drops any trailing zero." % (name, value),
            "Put the version in quotes; in an INI inventory, like %s=\"'1.10'\"." % name,
        )
    text = ("%s" % (value,)).strip()
    if not re.match(r"[0-9]{1,9}(\.[0-9]{1,9}){0,3}$", text):
        raise FleetError("%s: '%s' is not a version." % (name, text[:80]), "Write it like '10.2' or '0.26.1'.")
    return text
