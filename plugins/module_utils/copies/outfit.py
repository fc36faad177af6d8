"""bubblewrap and qemu-user for a big machine: its own, or else its distribution's, unpacked beside the copy.

Installing qemu-user's package would take root, and would change the machine's binfmt settings.
"""

from __future__ import absolute_import, division, print_function

import os
import re
import shutil

from .. import programs
from ..errors import FleetError
from ..files import expand, make_dirs, read_text, remove_tree
from .entries import Folders

MYPY = False
if MYPY:
    from typing import Dict, List, Optional  # noqa: F401

    from .entries import Copy  # noqa: F401

# For each architecture: qemu's name for it, and its ELF class and machine.
EMULATED = {"aarch64": ("aarch64", 2, 183), "armv7l": ("arm", 1, 40)}
_MASK = r"\xff" * 7 + r"\x00" + r"\xff" * 8 + r"\xfe\xff\xff\xff"
_PACKAGES = {"bwrap": ["bubblewrap"], "qemu": ["qemu-user-static", "qemu-user"]}


def program(copy, name):
    # type: (Copy, str) -> str
    return os.path.join(Folders(copy["folder"]).tools, name)


def own_program(name, architecture):
    # type: (str, str) -> Optional[str]
    return programs.locate("qemu-%s-static" % EMULATED[architecture][0] if name == "qemu" else name)


def has_own_rule(architecture):
    # type: (str) -> bool
    """Whether the machine runs such programs by itself, with an emulator that it has opened already."""
    rule = read_text("/proc/sys/fs/binfmt_misc/qemu-" + EMULATED[architecture][0]) or ""
    return bool(re.match(r"(?s)enabled\n.*\nflags: \w*F", rule))


def binfmt_rule(copy):
    # type: (Copy) -> str
    name, word_size, machine = EMULATED[copy["emulates"]]
    magic = r"\x7fELF\x%02x\x01\x01" % word_size + r"\x00" * 9 + r"\x02\x00\x%02x\x00" % machine
    return ":%s:M::%s:%s:%s:FP" % (name, magic, _MASK, program(copy, "qemu"))


def variables(copy):
    # type: (Copy) -> Dict[str, str]
    """qemu's own CPU has every feature, so a program that tries an instruction would find more than the board has."""
    if not copy["emulates"]:
        return {}
    if copy["emulates"] != "aarch64":
        return {"QEMU_CPU": "cortex-a15"}
    features = read_text(Folders(copy["folder"]).base + "/.edgebuild/cpuinfo") or ""
    models = programs.attempt([program(copy, "qemu"), "-cpu", "help"]).output
    return {"QEMU_CPU": "cortex-a76" if " asimddp" in features and "cortex-a76" in models else "cortex-a57"}


def provide(copy, proxy):
    # type: (Copy, Dict[str, str]) -> None
    scratch = program(copy, "fetched")
    for name in ["bwrap"] + ["qemu"] * bool(copy["emulates"]):
        if not os.path.exists(program(copy, name)):
            make_dirs(scratch)
            found = own_program(name, copy["emulates"]) or _fetch(name, copy["emulates"], scratch, proxy)
            _adopt(found, program(copy, name))
    remove_tree(scratch)


def _adopt(found, path):
    # type: (str, str) -> None
    if path.endswith("bwrap") and not found.startswith(os.path.dirname(path)):
        # AppArmor knows it by its path.
        remove_tree(path)
        os.symlink(found, path)
        return
    with open(found, "rb") as stream, open(path + ".new", "wb") as copied:
        # From 8.1, qemu answers for this file with its own model of a CPU. gcc's -march=native must get the board's.
        copied.write(stream.read().replace(b"/proc/cpuinfo\0", b"/proc/cpu-off\0"))
        os.fsync(copied.fileno())
    shutil.copymode(found, path + ".new")
    os.rename(path + ".new", path)


def _fetch(name, architecture, scratch, proxy):
    # type: (str, str, str, Dict[str, str]) -> str
    """With indexes of its own, since the machine's may be missing or stale."""
    make_dirs(scratch + "/lists/partial")
    apt = ["apt-get", "-oDir::State::Lists=%s/lists" % scratch, "-oDir::Cache=" + scratch, "-oAcquire::Languages=none"]
    said = [programs.attempt(apt + ["update"], variables=proxy).errors]
    for package in _PACKAGES[name]:
        said.append(programs.attempt(apt + ["download", package], scratch, proxy).errors)
        for archive in expand(scratch, package + "_*.deb"):
            programs.run(["dpkg-deb", "--extract", archive, scratch])
        pattern = "qemu-%s-static" % EMULATED[architecture][0] if name == "qemu" else name
        # From Debian 13, that is a link into the second package.
        for path in filter(os.path.exists, expand(scratch, "usr/bin/" + pattern)):
            return path
    raise FleetError(
        "This machine has no %s, and apt could not fetch it: %s" % (_PACKAGES[name][0], _last_error(said)),
        "Install that package, or set build_proxy.",
    )


def _last_error(said):
    # type: (List[str]) -> str
    return re.sub(r"://\S*@", "://", "".join(re.findall(r"(?m)^[EW]: (.*)", "\n".join(said))[:1]))
