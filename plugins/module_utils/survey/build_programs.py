"""The versions of the build tools that a job would find."""

from __future__ import absolute_import, division, print_function

import re

from .. import programs

MYPY = False
if MYPY:
    from typing import Dict  # noqa: F401

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def describe_programs():
    # type: () -> Dict[str, str]
    """One that is missing or does not run is left out."""
    said = {
        name: programs.attempt([name, "--version"], variables={"PATH": SYSTEM_PATH}).output
        for name in ("cmake", "ninja", "ccache")
    }
    return {name: version for name, text in said.items() for version in re.findall(r"\d+(?:\.\d+)+", text)[:1]}
