"""One Bazel version's folder: bin/bazel, and the record that it ran and reported that version."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import json
import os
import re
import shutil

from ansible.module_utils.common.text.converters import to_native, to_text

from ...errors import FleetError
from ...files import make_dirs, read_text, set_aside, write_atomically
from ...layout import VERIFIED, bazel_ledger
from ...ledger import Ledger

try:
    from shlex import quote
except ImportError:
    from pipes import quote  # type: ignore[no-redef, import-not-found, unused-ignore]

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Tuple  # noqa: F401

    Run = Callable[[List[str], str], Tuple[int, str]]

FORMAT = 1


def reported_version(output):
    # type: (str) -> Optional[str]
    """A bootstrapped Bazel calls itself "0.24.1- (@non-git)". A release candidate is not the release."""
    match = re.search(r"^Build label: (\d+(?:\.\d+)+(?:rc\d+|-pre\S*)?)", output, re.MULTILINE)
    return match.group(1) if match else None


def launcher_script(executable, environment):
    # type: (str, Dict[str, str]) -> str
    """Not a link, since a packaged Bazel is often a script that looks for files beside the name it was called by."""
    exports = ["export %s=%s\n" % (name, quote(value)) for name, value in sorted(environment.items())]
    return '#!/bin/sh\n%sexec %s "$@"\n' % ("".join(exports), quote(executable))


class Install:
    """`origin` is any text that changes when this Bazel must be replaced. `run` takes argv and a folder."""

    def __init__(self, folder, version, origin, run):
        # type: (str, str, str, Run) -> None
        self.path = os.path.join(folder, "bin", "bazel")
        self._folder = folder
        self._record_path = os.path.join(folder, VERIFIED)
        self._version = version
        self._origin = origin
        self._run = run

    def is_ready(self):
        # type: () -> bool
        """Starting Bazel takes a board half a minute, so files that are unchanged since they were tried are trusted."""
        try:
            record = json.loads(read_text(self._record_path) or "")
            return bool(record == self._record(list(record["files"])))
        except (ValueError, KeyError, TypeError, EnvironmentError):
            return False

    def make_way(self, warn):
        # type: (Callable[[str], None]) -> None
        """Before hours are spent on a bootstrap. A folder without our record is somebody's own Bazel."""
        ledger, names = bazel_ledger(self._folder), [VERIFIED, "bin/bazel", "candidate", "stored", "bazelisk"]
        for name in names[:2] if os.path.lexists(self._record_path) else []:
            if ledger.is_taken(name):
                path = ledger.path(name)
                warn("%s is damaged, or not ours. It was set aside as %s." % (path, set_aside(path)))
        wanted = [name for name in names if name != "bazelisk" or not ledger.is_taken(name)]
        ledger.claim(wanted, "Move it away, or set bazel_dir to a folder of its own.")

    def adopt(self, binary, scratch):
        # type: (str, str) -> None
        self._verify_and_place(lambda staged: shutil.copyfile(binary, staged), binary, scratch, [])

    def wrap(self, executable, environment, scratch):
        # type: (str, Dict[str, str], str) -> None
        if os.path.realpath(executable) == os.path.realpath(self.path):
            raise FleetError("%s is the role's own Bazel." % executable, "Leave bazel_executable unset.")
        script = launcher_script(executable, environment)
        self._verify_and_place(lambda staged: write_atomically(staged, script), executable, scratch, [executable])

    def _verify_and_place(self, write, label, scratch, dependencies):
        # type: (Callable[[str], object], str, str, List[str]) -> None
        """The Bazel in use is replaced only by one that works."""
        staged = os.path.join(self._folder, "candidate")
        make_dirs(os.path.dirname(self.path))
        try:
            write(staged)
            os.chmod(staged, 0o755)
            self._verify(staged, label, scratch)
            os.rename(staged, self.path)
        finally:
            if os.path.exists(staged):
                os.remove(staged)
        write_atomically(self._record_path, json.dumps(self._record([self.path] + dependencies)))

    def _verify(self, program, label, scratch):
        # type: (str, str, str) -> None
        ledger, name = Ledger(scratch), "edgebuild-trial-" + self._version
        workspace = os.path.join(ledger.emptied(name), "workspace")
        make_dirs(workspace)
        try:
            write_atomically(os.path.join(workspace, "WORKSPACE"), "")
            # No server stays behind, and the install base goes with the trial. Bazel 9 refuses one in its workspace.
            output_root = "--output_user_root=" + ledger.path(name + "/output")
            status, output = self._run([program, "--batch", output_root, "version"], workspace)
        finally:
            ledger.remove(name)
        found = reported_version(output)
        if not found and re.search(r"[^ -~]", scratch):
            raise FleetError(
                "Bazel %s did not start in %s: its JVM needs paths in ASCII." % (self._version, scratch),
                "Set build_dir to a path without accents or other scripts.",
            )
        if status or not found:
            raise FleetError(
                "%s does not run as Bazel on this host (exit code %d): %s" % (label, status, output.strip()[-800:]),
                "Check that bazel_source or bazel_executable suits this architecture and glibc, and that build_dir "
                "has room and is not mounted noexec. Otherwise set bazel_method to bootstrap.",
            )
        if found != self._version:
            raise FleetError(
                "%s is Bazel %s, not %s." % (label, found, self._version),
                "Correct bazel_version, or the bazel_source or bazel_executable that it came from.",
            )

    def _record(self, paths):
        # type: (List[str]) -> Dict[str, Any]
        stats = {to_text(path): os.stat(to_native(path)) for path in paths}
        files = {path: [stat.st_size, int(stat.st_mtime), stat.st_mode] for path, stat in stats.items()}
        return {"format": FORMAT, "version": self._version, "origin": to_text(self._origin), "files": files}
