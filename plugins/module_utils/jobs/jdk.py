"""The step that provides a JDK, and verifies it by running its compiler."""

from __future__ import absolute_import, division, print_function

import os
import re

from .. import programs
from ..errors import FleetError
from ..files import make_dirs
from ..ledger import Ledger, watched

MYPY = False
if MYPY:
    from .job import Job, Step  # noqa: F401


def is_ready(step):
    # type: (Step) -> bool
    if _has_javac(step["home"]):
        _verify(step["home"], step["version"], step["home"])
    return _has_javac(step["home"])


def provide(job, step):
    # type: (Job, Step) -> bool
    if not step["files"]:
        raise FleetError(
            "%s has no bin/javac." % step["home"],
            "Install or reinstall %s, or set jdk_source to a JDK archive." % ", ".join(step["packages"]),
        )
    try:
        _unpack(job.file(step["files"][0]), step["home"], step["version"])
    except EnvironmentError as error:
        raise FleetError(
            "Cannot install the JDK in %s: %s." % (step["home"], error),
            "Remove what is there, or set jdk_dir to a folder that this user can write.",
        )
    job.discard(step["files"][0])
    return True


def _has_javac(home):
    # type: (str) -> bool
    return os.path.isfile(os.path.join(home, "bin", "javac"))


def _unpack(archive, home, version):
    # type: (str, str, int) -> None
    """It gets to its place only once it has passed."""
    ledger, own_name = Ledger(os.path.dirname(home)), os.path.basename(home)
    ledger.remove(own_name)
    ledger.claim([own_name], "Move it away, or set jdk_dir to a folder of its own.", watched())
    partial = ledger.emptied(own_name + ".edgebuild-new")
    make_dirs(partial)
    try:
        remedy = "jdk_source must be a tar archive, and jdk_dir needs room for it."
        programs.run(["tar", "-xf", archive, "--no-same-owner"], "Cannot unpack " + archive, remedy, folder=partial)
        tops = [partial] + [os.path.join(partial, name) for name in sorted(os.listdir(partial))]
        unpacked = next(iter(filter(_has_javac, tops)), None)
        if unpacked is None:
            raise FleetError("%s holds no bin/javac." % archive, "Set jdk_source to a JDK; a JRE is not enough.")
        _verify(unpacked, version, archive)
        os.rename(unpacked, home)
        ledger.vouch(own_name)
    finally:
        ledger.remove(os.path.basename(partial))


def _verify(home, version, label):
    # type: (str, int, str) -> None
    status, output, errors = programs.attempt([os.path.join(home, "bin", "javac"), "-version"])
    found = re.search(r"^javac (?:1\.)?(\d+)", output + errors, re.MULTILINE)
    if status or not found:
        raise FleetError(
            "The javac of %s does not run on this host: %s" % (label, (output + errors).strip()[-400:]),
            "Set jdk_source to a JDK for the userland's architecture, which may differ from the kernel's, "
            "and keep jdk_dir off noexec file systems.",
        )
    if int(found.group(1)) != version:
        raise FleetError(
            "%s is JDK %s, not %d." % (label, found.group(1), version), "Correct jdk_source or jdk_version."
        )
