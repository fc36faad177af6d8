"""A builder's helpers: which of them have room, and the scripts that hand a compile to one through distcc."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import contextlib
import json
import os
import socket
import time

from ansible.module_utils.common.text.converters import to_bytes

from .. import programs
from ..files import write_atomically
from ..governor import procfs
from . import pact

try:
    from shlex import quote
except ImportError:
    from pipes import quote  # type: ignore[no-redef, import-not-found, unused-ignore]

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional  # noqa: F401

    from ..jobs.job import Job  # noqa: F401

_SILENCE_S = 15
_RETRY_S = 2
_MOST_FAILURES, _REST_S = 5, 60
# With a folder of its own, distcc knows of no other compile, and leaves the counting to the governor.
# A compile that fails there is run again here, so what it said is dropped.
_SEND = """#!/bin/sh
DISTCC_DIR=$(mktemp -d "$0.XXXXXX") || exit
trap 'rm -rf "$DISTCC_DIR"' EXIT
export DISTCC_DIR DISTCC_HOSTS=@helper,lzo DISTCC_SSH="$0-connect" DISTCC_FALLBACK=0 DISTCC_IO_TIMEOUT=86400
case $1 in *ccache | */bin/compilers/*) export CCACHE_PREFIX={distcc} ;; *) set -- {distcc} "$@" ;; esac
{{ said=$("$@" 2>&1 >&3); }} 3>&1 || exit
[ -z "$said" ] || printf '%s\\n' "$said" >&2
"""
_CONNECT = """#!/bin/bash
exec 3<> /dev/tcp/{address}/{port} && read -r challenge <&3 || exit
printf 'builder %s %s' "$challenge" {token} | sha256sum >&3
cat <&0 >&3 &
exec cat <&3
"""


class Helper:
    def __init__(self, about, script, own_compilers):
        # type: (Dict[str, Any], str, Dict[str, str]) -> None
        self.name, self._about, self._script, self._own_compilers = about["host"], about, script, own_compilers
        # How many compiles it can take. While it is silent, none.
        self.room = self.compiled = self._failures = 0
        self.rests_until = 0.0
        self.compilers = []  # type: List[str]
        self.trouble = "it did not answer on port %d" % about["port"]
        self._connection = None  # type: Optional[socket.socket]
        self._is_dismissed = False

    def script(self):
        # type: () -> str
        """What goes in front of a compiler's command."""
        if not os.path.exists(self._script):
            words = {name: quote(str(self._about[name])) for name in ("address", "port", "token")}
            write_atomically(self._script + "-connect", _CONNECT.format(**words), 0o700)
            write_atomically(self._script, _SEND.format(distcc=quote(programs.require("distcc"))), 0o700)
        return self._script

    def note(self, has_succeeded, now):
        # type: (bool, float) -> None
        """One that fails at everything would otherwise take the whole queue from the others."""
        self.compiled += has_succeeded
        self._failures = 0 if has_succeeded else self._failures + 1
        if self._failures >= _MOST_FAILURES:
            self.rests_until = now + _REST_S
        self.trouble = "" if has_succeeded else "what it was sent has failed there"

    def follow(self):
        # type: () -> None
        # The helper's job starts at about the same moment as this one.
        pause_s = 0.1
        while not self._is_dismissed:
            try:
                self._listen()
            except (EnvironmentError, ValueError, KeyError, TypeError):
                pass
            self.room = 0
            time.sleep(pause_s)
            pause_s = min(1.2 * pause_s, _RETRY_S)

    def dismiss(self):
        # type: () -> None
        self._is_dismissed = True
        try:
            if self._connection:
                self._connection.sendall(to_bytes(pact.GOODBYE + "\n"))
        except EnvironmentError:
            pass

    def _listen(self):
        # type: () -> None
        address, token, asked = (self._about["address"], self._about["port"]), self._about["token"], pact.challenge()
        with contextlib.closing(socket.create_connection(address, _SILENCE_S)) as connection:
            connection.sendall(to_bytes("%s %s\n" % (pact.proof("builder", pact.read_line(connection), token), asked)))
            greeting = json.loads(pact.read_line(connection))
            if greeting["proof"] != pact.proof("helper", asked, token):
                return
            self.compilers = [
                name for name, own in self._own_compilers.items() if greeting["compilers"].get(name) == own
            ]
            self._connection, self.trouble = (
                connection,
                "" if self.compilers else "its compilers are of another release",
            )
            while True:
                self.room = int(pact.read_line(connection))
                connection.sendall(to_bytes(pact.MORE + "\n"))


@contextlib.contextmanager
def enlisted(job, team):
    # type: (Job, List[Dict[str, Any]]) -> Iterator[None]
    """Meanwhile the desk sends them the compiles for which the builder has no core or no memory."""
    supervisor, own = job.supervisor, pact.compilers() if team else {}
    helpers = [Helper(one, "%s/send-%d" % (supervisor.state.launcher, at), own) for at, one in enumerate(team)]
    began_at = procfs.uptime()
    for helper in helpers:
        pact.in_the_background(helper.follow)
    if programs.locate("distcc"):
        supervisor.launcher.desk.helpers = helpers
    elif helpers:
        job.warn("No host can help, since this one has no distcc.")
    try:
        yield
    finally:
        for helper in helpers:
            helper.dismiss()
            supervisor.note("%s has compiled %d files" % (helper.name, helper.compiled))
            trouble = helper.trouble or "no compile that can travel had to wait for the builder"
            if not helper.compiled and procfs.uptime() > began_at + _SILENCE_S:
                job.warn("%s has compiled nothing: %s." % (helper.name, trouble))
