"""A helper's one step: it runs distccd for its builder alone, and the governor gives each compiler its turn."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import errno
import json
import os
import re
import select
import socket
import subprocess

from ansible.module_utils.common.text.converters import to_bytes

from .. import programs
from ..errors import FleetError
from ..governor import procfs
from . import pact

MYPY = False
if MYPY:
    from typing import Dict, List  # noqa: F401

    from ..jobs.job import Job, Step  # noqa: F401

# After this long without its builder, nothing is left listening.
_PATIENCE_S = 300
_GREETING_S = 10
_READS_A_FILE = re.compile(b'[.](?:incbin|include|INCBIN|INCLUDE)[ \t"\\\\]')
# From 3.3, distcc gives its server this wherever the connection has proved the client, as over SSH.
_ANY_COMPILER = "--enable-tcp-insecure"


def serve(job, step):
    # type: (Job, Step) -> bool
    supervisor = job.supervisor
    # The governor watches for as long as a command runs.
    supervisor.start(["sleep", "infinity"], supervisor.state.path, {})
    if not supervisor.launcher.hook:
        raise FleetError("This host cannot help, since its compiles would not be governed.")
    supervisor.launcher.veto = _veto
    door = _Door(step, supervisor.variables({"PATH": step["path"]}))
    try:
        for sample, decision in supervisor.watch():
            # The builder then compiles it.
            for action in sample.actions if decision.hopeless else []:
                supervisor.evict_for_good(action)
            door.room = max(1, len(decision.run)) if sample.waiting else sample.cores
            if door.is_dismissed or sample.time > door.heard_at + _PATIENCE_S:
                break
    finally:
        door.close()
    return True


def _veto(argv):
    # type: (List[str]) -> str
    """The assembler would take this host's files for the builder's. Only the preprocessed source shows that."""
    for path in [word for word in argv if word.endswith((".i", ".ii")) and os.path.isfile(word)]:
        with open(path, "rb") as stream:
            if _READS_A_FILE.search(stream.read()):
                return "--only-the-builder-has-the-files-that-this-includes"
    return ""


class _Door:
    def __init__(self, step, variables):
        # type: (Step, Dict[str, str]) -> None
        self.room, self.is_dismissed, self.heard_at = procfs.usable_cores(), False, procfs.uptime()
        self._token, self._variables, self._compilers = step["token"], variables, pact.compilers()
        self._argv = [programs.require("distccd"), "--inetd", "--nice=0", "--log-stderr", "--log-level=error"]
        self._argv += [] if programs.attempt(["distccd", _ANY_COMPILER, "--version"]).status else [_ANY_COMPILER]
        self._listener = _listen(step["address"], step["port"])
        pact.in_the_background(self._accept)

    def close(self):
        # type: () -> None
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        # type: () -> None
        while True:
            pact.in_the_background(self._greet, self._listener.accept()[0])

    def _greet(self, connection):
        # type: (socket.socket) -> None
        try:
            asked = pact.challenge()
            connection.settimeout(_GREETING_S)
            connection.sendall(to_bytes(asked + "\n"))
            answer, dummy, purpose = pact.read_line(connection).partition(" ")
            if answer != pact.proof("builder", asked, self._token):
                return
            if purpose.strip() == pact.FOR_A_COMPILE:
                self._compile(connection)
            else:
                self._tell(connection, purpose)
        finally:
            connection.close()

    def _compile(self, connection):
        # type: (socket.socket) -> None
        connection.settimeout(None)
        stream = connection.fileno()
        subprocess.Popen(self._argv, stdin=stream, stdout=stream, env=self._variables, close_fds=True, cwd=os.sep)

    def _tell(self, connection, asked):
        # type: (socket.socket, str) -> None
        greeting = {"proof": pact.proof("helper", asked, self._token), "compilers": self._compilers}
        connection.sendall(to_bytes(json.dumps(greeting) + "\n"))
        while True:
            connection.sendall(to_bytes("%d\n" % self.room))
            # A builder that has lost power fills no buffer for hours, so it must answer.
            said = pact.read_line(connection)
            if said != pact.MORE:
                self.is_dismissed |= said == pact.GOODBYE
                return
            self.heard_at = procfs.uptime()
            select.select([connection], [], [], 1)


def _listen(address, port):
    # type: (str, int) -> socket.socket
    """On that address, if it is one of this host's. A name may well mean the loopback device here."""
    listener = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    for place in [address] * bool(re.match(r"[\d.]+$|.*:", address)) + [""]:
        try:
            listener.bind((place, port))
        except EnvironmentError as error:
            refusal = error
            if error.errno != errno.EADDRNOTAVAIL:
                break
        else:
            listener.listen(socket.SOMAXCONN)
            return listener
    raise FleetError("This helper cannot listen on port %d: %s." % (port, refusal), "Set its build_together_port.")
