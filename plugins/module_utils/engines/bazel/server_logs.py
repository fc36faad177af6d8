"""Clears the logs in which Bazel's server keeps each command's flags, environment and output.

The folders that hold them are on record from before a server logs anything until they are cleared, so that the keeper
or the next run can do what a dead supervisor has left undone.
"""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
from functools import partial

from ansible.module_utils.common.text.converters import to_native

from ...credentials import without_credentials
from ...files import expand, read_lines, remove_tree, sync_path, write_atomically, write_pieces_atomically
from ...governor import journal
from ...records import TEXT, read_or_set_aside, sealed

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401

    from ...credentials import Secrets  # noqa: F401
    from ...governor.state_dir import StateDir  # noqa: F401

_LOGS = ("java.log*", "command.log", "execroot/*/bazel-out/_tmp/action*/std*")
_RECORD = {"format": int, "output_bases": [TEXT]}


class ServerLogs:
    def __init__(self, state):
        # type: (StateDir) -> None
        self._state = state
        self._unwritten = []  # type: List[str]

    def output_bases(self):
        # type: () -> List[str]
        """Those that are yet to be cleared, the latest last."""
        record = read_or_set_aside(self._state.servers, _RECORD, partial(journal.warn, self._state.journal))
        return [to_native(path) for path in (record["output_bases"] if record else [])] + self._unwritten

    def add(self, output_base):
        # type: (str) -> None
        known = self.output_bases()
        if output_base not in known:
            try:
                write_atomically(self._state.servers, sealed({"format": 1, "output_bases": known + [output_base]}))
                sync_path(self._state.path)
            except EnvironmentError:  # A full disk, which the supervisor reports.
                self._unwritten.append(output_base)

    def clear(self, secrets):
        # type: (Optional[Secrets]) -> None
        try:
            for output_base in self.output_bases():
                # Bazel's client makes this link. Another program may have an option of the same name.
                if os.path.islink(os.path.join(output_base, "install")):
                    clear_server_logs(output_base, secrets)
            remove_tree(self._state.servers)
        except EnvironmentError:  # It must not hide how the job ended. The record stays for the next to try.
            pass


def output_base_in(argv):
    # type: (List[str]) -> str
    """Of a client's command or a server's; or ""."""
    settings = [word + "=" + after if word == "--output_base" else word for word, after in zip(argv, argv[1:] + [""])]
    paths = [setting.partition("=")[2] for setting in settings if setting.startswith("--output_base=")]
    return paths[-1] if paths else ""


def clear_server_logs(output_base, secrets):
    # type: (str, Optional[Secrets]) -> None
    """A log is deleted where the secrets are not known, or where there is no room for a copy without them."""
    paths = [path for pattern in _LOGS for path in expand(output_base, pattern)]
    for path in paths:
        if secrets is None or not _mask(path, secrets):
            os.remove(path)
    for folder in set(map(os.path.dirname, paths)):
        sync_path(folder)


def _mask(path, secrets):
    # type: (str, Secrets) -> bool
    def cleared(line):
        # type: (str) -> str
        return without_credentials(secrets.hide(line))

    try:
        if not os.path.islink(path) and any(cleared(line) != line for line in read_lines(path)):
            write_pieces_atomically(path, (cleared(line) for line in read_lines(path)))
    except EnvironmentError:
        return False
    return True
