"""The step that provides a Bazel: a download, Bazelisk, the host's own, one that the fleet has, or a bootstrap."""

from __future__ import absolute_import, division, print_function

import os
import shutil
from functools import partial

from ... import fixups, programs
from ...credentials import Secrets, url_secrets
from ...errors import FleetError
from ...files import make_dirs, remove_if_empty, write_atomically
from ...jobs import commands
from ...layout import ledger_of
from .bazel_install import Install

MYPY = False
if MYPY:
    from typing import Dict, List, Tuple  # noqa: F401

    from ...jobs.job import Job, Step  # noqa: F401

_WORK_FOLDERS = ("source", "tmp", "bin")


def is_ready(step):
    # type: (Step) -> bool
    return _install(step, {}).is_ready()


def provide(job, step):
    # type: (Job, Step) -> bool
    install, method = _install(step, job.proxy), step["method"]
    try:
        install.make_way(job.warn)
        if method == "existing":
            install.wrap(_locate(step["executable"]), {}, step["scratch"])
        elif method == "bazelisk":
            install.wrap(_place_bazelisk(job, step), step["exports"], step["scratch"])
        elif method == "binary" or job.has_file(step["stored"]):
            install.adopt(job.file(step["source" if method == "binary" else "stored"]), step["scratch"])
        else:
            install.adopt(_bootstrap(job, step), step["scratch"])
            _remove_bootstrap(step["bootstrap"]["work"])
    except EnvironmentError as error:
        raise FleetError(
            "Cannot install Bazel in %s: %s." % (step["folder"], error),
            "Set build_dir and bazel_dir to folders that this user can write and that have room.",
        )
    for name in step["files"]:
        job.discard(name)
    return True


def _install(step, proxy):
    # type: (Step, Dict[str, str]) -> Install
    return Install(step["folder"], step["version"], step["origin"], partial(_run_trial, step, proxy))


def _locate(executable):
    # type: (str) -> str
    path = executable if "/" in executable else programs.locate(executable) or ""
    if not (os.path.isfile(path) and os.access(path, os.X_OK)):
        raise FleetError(
            "bazel_executable: %s is not a program on this host." % executable,
            "Correct it, or leave it unset to have Bazel installed.",
        )
    return path


def _place_bazelisk(job, step):
    # type: (Job, Step) -> str
    """A version without a pin is left to Bazelisk, which then needs a route from the board."""
    home, pinned = step["exports"]["BAZELISK_HOME"], step["pinned"]
    places = {"bazelisk": step["source"]}
    if pinned:
        places["downloads/sha256/%s/bin/bazel" % pinned["sha256"]] = pinned["name"]
        make_dirs(home + "/downloads/metadata/bazelbuild")
        write_atomically("%s/downloads/metadata/bazelbuild/%s" % (home, pinned["name"]), pinned["sha256"])
    for place, name in places.items():
        make_dirs(os.path.dirname(os.path.join(home, place)))
        shutil.copyfile(job.file(name), os.path.join(home, place))
        os.chmod(os.path.join(home, place), 0o755)
    return os.path.join(home, "bazelisk")


def _bootstrap(job, step):
    # type: (Job, Step) -> str
    """The path of the binary."""
    compiling, work = step["bootstrap"], step["bootstrap"]["work"]
    if not commands.is_done(job, compiling):
        ledger = ledger_of(work)
        ledger.adopt()
        # A failed try leaves generated files in `derived` that break the next, so nothing of it is kept.
        for name in _WORK_FOLDERS:
            make_dirs(ledger.emptied(name))
        os.symlink("/usr/bin/python3", work + "/bin/python")
        archive = job.file(step["source"])
        programs.run(["unzip", "-qo", archive], "Cannot unpack " + archive, folder=compiling["chdir"])
        fixups.write_edits(fixups.plan_edits(compiling["chdir"], fixups.with_defaults(compiling["fixups"])))
        job.begin(compiling["name"])
        # Without the proxy: compile.sh needs no network, and puts its whole environment on a command line.
        job.run_command(commands.request_of(compiling))
        job.supervisor.end_commands()
        job.finish(compiling["name"], commands.made_from(job, compiling))
    return os.path.join(compiling["chdir"], "output", "bazel")


def _remove_bootstrap(work):
    # type: (str) -> None
    ledger = ledger_of(work)
    ledger.adopt()
    for name in _WORK_FOLDERS:
        ledger.remove(name)
    remove_if_empty(work)


def _run_trial(step, proxy, argv, folder):
    # type: (Step, Dict[str, str], List[str], str) -> Tuple[int, str]
    """A Bazel without a server puts its environment on a command line, so only the download gets the passwords."""
    if step["method"] in ("bazelisk", "existing"):
        route, mirror = dict(proxy), step["services"].get("bazelisk_mirror")
        if mirror:
            route["BAZELISK_FORMAT_URL"] = mirror.rstrip("/").replace("%", "%%") + "/bazel-%v-%o-%m"
        # An old Bazel does not know this option, so its exit code says nothing.
        status, output, errors = programs.attempt([argv[0], "--version"], folder, dict(step["environment"], **route))
        if "could not download" in output + errors:
            return status, Secrets(url_secrets(" ".join([mirror or ""] + list(route.values())))).hide(output + errors)
    status, output, errors = programs.attempt(argv, folder, step["environment"])
    return status, output + errors
