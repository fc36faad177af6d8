"""What a big machine lacks in order to run a copy. It changes nothing."""

from __future__ import absolute_import, division, print_function

import os

from .. import programs
from ..files import read_text
from . import enclosure, outfit

MYPY = False
if MYPY:
    from typing import List, Tuple  # noqa: F401

# Each kernel setting that can forbid user namespaces, with the value that does and one that does not.
_SWITCHES = (
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "15000"),
)


def lacks(emulates):
    # type: (str) -> List[Tuple[str, str]]
    """Each cause with its remedy. `emulates` is the board's architecture, where it is not the machine's."""
    refusal, has_private_binfmt = enclosure.apart(_try_namespaces)
    found = [("This user may not make a user namespace: %s." % refusal, _how_to_allow())] * bool(refusal)
    if emulates and not (refusal or has_private_binfmt or outfit.has_own_rule(emulates)):
        cause = "Its kernel has no private binfmt_misc, which came with Linux 6.7, and no rule for %s." % emulates
        found.append((cause, "Run `sudo apt install qemu-user-static` on it, which adds that rule."))
    for name, package in [("bwrap", "bubblewrap")] + [("qemu", "qemu-user-static")] * bool(emulates):
        if not (outfit.own_program(name, emulates) or programs.locate("apt-get")):
            found.append(("It has no %s, and no apt to fetch it." % package, "Install that package on it."))
    return found


def _try_namespaces():
    # type: () -> Tuple[str, bool]
    try:
        enclosure.unshare()
    except EnvironmentError as error:
        return os.strerror(error.errno or 0), False
    return "", enclosure.has_private_binfmt()


def _how_to_allow():
    # type: () -> str
    for name, forbidding, allowing in _SWITCHES:
        if (read_text("/proc/sys/" + name.replace(".", "/")) or "").strip() == forbidding:
            return "Run `sudo sysctl %s=%s` on it, and put that line into /etc/sysctl.d." % (name, allowing)
    return "If it is a container, allow user namespaces there, or name the machine itself."
