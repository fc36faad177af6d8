"""Turns the module's options into a request."""

from __future__ import absolute_import, division, print_function

import os
import pwd

from ..errors import FleetError
from ..sizes import parse_size_mb
from .model import Request

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional  # noqa: F401


def read_request(options):
    # type: (Dict[str, Any]) -> Request
    user = options["user"]
    if user:
        _require_user(user)
    # To root under sudo, ~ would be /root, which is not what the user wrote it for.
    home = "~" + (user or (os.environ.get("SUDO_USER", "") if os.geteuid() == 0 else ""))
    path = _full_path(options["path"], home)
    if not os.path.isabs(path):
        raise FleetError(
            "swap_path: '%s' is not a full path." % options["path"], "Write it like /swapfile or /dev/sda1."
        )
    return Request(
        path=path,
        present=options["state"] == "present",
        size_mb=_optional_size(options["size"], "swap_size"),
        needed_mb=_optional_size(options["memory_needed"], "swap_memory_needed"),
        may_overwrite=_full_path(options["overwrite"], home) == path,
    )


def _require_user(name):
    # type: (str) -> None
    try:
        pwd.getpwnam(name)
    except KeyError:
        raise FleetError("There is no user '%s' on this host." % name, "Correct swap_user or build_user.")


def _full_path(text, home):
    # type: (str, str) -> str
    return os.path.normpath(os.path.expanduser(home + text[1:] if text.startswith("~/") else text))


def _optional_size(value, name):
    # type: (object, str) -> Optional[int]
    return None if value is None or value == "" else parse_size_mb(value, name)
