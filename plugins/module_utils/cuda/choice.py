"""Which toolkit to compile with, and which compilers it accepts."""

from __future__ import absolute_import, division, print_function

from ..errors import FleetError
from ..versions import version_text, version_tuple

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional  # noqa: F401

# (first CUDA release, newest GCC major). 11.4.0 still stops at 10, but JetPack's 11.4 is a later update.
_NEWEST_GCC = (
    ((0, 0), 4),
    ((8, 0), 5),
    ((9, 0), 6),
    ((9, 2), 7),
    ((10, 1), 8),
    ((11, 0), 9),
    ((11, 1), 10),
    ((11, 4), 11),
    ((12, 0), 12),
    ((12, 4), 13),
    ((12, 8), 14),
    ((13, 0), 15),
)
_NEWEST_KNOWN_MAJOR = 13


def wanted_version(value, name="cuda_version"):
    # type: (object, str) -> str
    """cuda_version as text, or "" for the default. An unquoted 10.0 is safe: no CUDA release ends in .10."""
    text = "" if value is None else ("%s" % (value,)).strip()
    return version_text(text, name) if text else ""


def destination(version):
    # type: (str) -> str
    return "/usr/local/cuda-%d.%d" % (version_tuple(version) + (0,))[:2]


def find_toolkit(board, version):
    # type: (Dict[str, Any], Optional[str]) -> Optional[Dict[str, str]]
    """The installed toolkit of that version ("10", "10.2" or "10.2.89"); for no version, the host's default.

    Among several that fit, the default one wins, since it needs no swap; then the newest.
    """
    wanted = version_tuple(wanted_version(version) or board["cuda"] or "")[:2]
    if not wanted:
        return None
    fitting = [each for each in board["cuda_toolkits"] if version_tuple(each["version"])[: len(wanted)] == wanted]
    if not fitting:
        return None
    return max(fitting, key=lambda each: (is_default(board, each), version_tuple(each["version"])))


def missing_toolkit(board, version):
    # type: (Dict[str, Any], str) -> FleetError
    installed = ", ".join("%(version)s (%(path)s)" % each for each in board["cuda_toolkits"])
    if not installed:
        return FleetError(
            "This host has no CUDA toolkit.",
            "Set cuda_install_jetpack=yes to get that of its JetPack."
            if board.get("l4t")
            else "Install one, or set both cuda_version and cuda_toolkit_source.",
        )
    return FleetError(
        "CUDA %s is not installed; this host has %s." % (version, installed),
        "Set cuda_version to one of those, or give cuda_toolkit_source.",
    )


def is_default(board, toolkit):
    # type: (Dict[str, Any], Dict[str, str]) -> bool
    """Whether /usr/local/cuda leads to this toolkit when no swap is in force."""
    return bool(toolkit["path"] == board["cuda_link"].get("resolved"))


def newest_gcc_for(cuda_version):
    # type: (Optional[str]) -> Optional[int]
    """The newest GCC major that this nvcc accepts, or None where that is not known."""
    version = version_tuple(cuda_version or "")
    if not version or version[0] > _NEWEST_KNOWN_MAJOR:
        return None
    return max(gcc for first, gcc in _NEWEST_GCC if first <= (version + (0,))[:2])
