"""Makes the root in which a job runs: the copy, with the build's packages and the board's answers to "native"."""

from __future__ import absolute_import, division, print_function

import os
import re
from functools import partial

from .. import apt, programs
from ..board.dpkg import Packages
from ..board.tree import Tree
from ..cuda.record import LINK
from ..errors import FleetError
from ..files import expand, make_dirs, read_text, remove_tree, write_atomically
from ..governor.task import digest_of
from ..paths import is_within
from . import base, cross, enclosure, outfit
from .entries import Folders

MYPY = False
if MYPY:
    from typing import Callable, Dict, List, Tuple  # noqa: F401

    from .entries import Copy  # noqa: F401

# Raise it when a layer would be made differently.
_EDITION = 1
_DECIDING = ("emulates", "has_cross_tools", "is_another_x86", "toolkit", "capability")
_FOR_APT = {
    "/etc/apt/apt.conf.d/edgebuild": 'APT::Sandbox::User "root";\nAcquire::Languages "none";\n'
    'Dpkg::Use-Pty "false";\nDpkg::Options { "--force-unsafe-io"; };\n',
    "/usr/sbin/policy-rc.d": "#!/bin/sh\nexit 101\n",
}
# On x86, gcc asks the processor itself.
_NO_NATIVE = """*cc1_cpu:
%{march=native|mcpu=native|mtune=native:%e"native" would mean the CPU of the machine in build_on, not the board's. \
Name the board's CPU in that flag}

"""


def provide(copy, proxy, warn):
    # type: (Copy, Dict[str, str], Callable[[str], None]) -> None
    folders = Folders(copy["folder"])
    system = base.recorded(folders.base_record)
    present = Packages(Tree(folders.base))
    added = sorted(name for name in copy["packages"] if not present.architecture(name))
    made_from = digest_of([_EDITION, system, os.getuid(), added] + [copy[name] for name in _DECIDING])
    outfit.provide(copy, proxy)
    if base.recorded(folders.layer_record) != made_from:
        remove_tree(folders.layer_record)
        _link_to_base(folders, system)
        _lend_network(folders.layer)
        for warning in enclosure.within(copy, partial(_fill, copy, proxy, os.getuid(), os.getgid()), True):
            warn(warning)
        # Without the cross tools, the next job tries again for them.
        is_whole = cross.is_there(folders.layer) or not copy["has_cross_tools"]
        base.record(folders.layer_record, made_from if is_whole else "")
    _lend_network(folders.layer)
    remove_tree(os.path.join(folders.scratch, "tmp"))


def _link_to_base(folders, system):
    # type: (Folders, str) -> None
    """dpkg replaces a file by a new one. Packages' scripts may write in place, but only in /etc and /var."""
    remove_tree(folders.layer)
    failure, remedy = "Cannot make the layer", "Check the free space in this machine's build_dir."
    programs.run(["cp", "-al", folders.base, folders.layer], failure, remedy)
    own = [folders.base + name for name in ("/etc", "/var")]
    programs.run(["cp", "-a", "--remove-destination"] + own + [folders.layer], failure, remedy)
    if not system or base.recorded(folders.base_record) != system:
        raise FleetError("The copy of the board was changed under its job.", "It is copied again.", interrupted=True)


def _lend_network(layer):
    # type: (str) -> None
    """The build uses the machine's route, so it needs the machine's name servers, certificates and package index."""
    named = re.findall(r"(?m)^cert\s*[=:]\s*(\S+)", read_text("/etc/pip.conf") or "")
    bundles = [enclosure.TRUSTED, "/etc/pki/tls/cert.pem", os.environ.get("SSL_CERT_FILE", "")] + named
    texts = {path: read_text(path) or "" for path in ("/etc/resolv.conf", "/etc/hosts", "/etc/pip.conf")}
    texts[enclosure.TRUSTED] = "\n".join(read_text(path) or "" for path in bundles)
    for path, text in texts.items():
        if is_within(os.path.realpath(os.path.dirname(layer + path)), layer) and read_text(layer + path) != text:
            write_atomically(layer + path, text)


def _fill(copy, proxy, user, group):
    # type: (Copy, Dict[str, str], int, int) -> List[str]
    """Inside the layer. Gives warnings."""
    os.environ.update(apt.ENVIRONMENT, **proxy)
    for path, text in _FOR_APT.items():
        write_atomically(path, text, 0o755)
    for path in ("/var/lib/apt/lists/partial", "/var/cache/apt/archives/partial"):
        make_dirs(path)
    warnings = _install(copy["packages"], copy["optional_packages"])
    # The copy has none of the packages' scripts, and so no trigger for this.
    programs.attempt(["ldconfig"])
    _add_line("/etc/passwd", "edgebuild:*:%d:%d::%s:/bin/sh" % (user, group, enclosure.HOME))
    _add_line("/etc/group", "edgebuild:*:%d:" % group)
    _answer_for_the_board(copy)
    return warnings + (cross.install() if copy["has_cross_tools"] else [])


def _install(names, optional):
    # type: (List[str], List[str]) -> List[str]
    def run(argv):
        # type: (List[str]) -> Tuple[int, str]
        status, output, errors = programs.attempt(argv)
        return status, output + errors if argv[0] == "apt-get" else output

    manager = apt.Apt(run, 0, apt.objection_in_a_copy)
    missing = manager.missing(names) if names else []
    needed = [name for name in missing if name not in optional]
    try:
        if needed:
            manager.install(needed)
    except FleetError as error:
        advice = " The copy has only the board's public apt sources. Whatever you install on the board, it gets too."
        raise FleetError(error.cause, error.remedy + advice * ("apt says" in error.cause))
    try:
        if missing != needed:
            manager.install([name for name in missing if name in optional])
    except FleetError as error:
        return ["The build goes on without a cache. %s" % error.cause]
    return []


def _add_line(path, line):
    # type: (str, str) -> None
    write_atomically(path, "%s\n%s" % (line, read_text(path) or ""))


def _answer_for_the_board(copy):
    # type: (Copy) -> None
    if copy["toolkit"] and os.path.realpath(LINK) != os.path.realpath(copy["toolkit"]):
        remove_tree(LINK)
        os.symlink(copy["toolkit"], LINK)
    # For -arch=native, nvcc asks this program. Where that finds no GPU, it only warns, and takes its default.
    for path in expand("/usr/local", "cuda*/bin/__nvcc_device_query") if copy["capability"] else []:
        write_atomically(path, "#!/bin/sh\nprintf %s\n" % re.sub(r"[^\d,]", "", copy["capability"]), 0o755)
    compilers = expand("/usr", "lib/gcc/x86_64-*") + expand("/usr/local", "lib/gcc/x86_64-*")
    for folder in compilers if copy["is_another_x86"] else []:
        write_atomically(folder + "/specs", _NO_NATIVE)
    if copy["emulates"] and programs.run(["cat", "/proc/cpuinfo"]) != read_text("/proc/cpuinfo"):
        raise FleetError(
            "This machine's qemu-user would tell the build of another CPU than the board's.",
            "Use Linux 6.7 or later on it, with which the collection runs a qemu-user of its own.",
        )
