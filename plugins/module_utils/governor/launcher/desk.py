"""Where the launchers ask for their turns, and say how their commands ended."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import select
import signal
import socket
import struct

from ansible.module_utils.common.text.converters import to_native

from ...paths import raw
from ...together.pact import compiler_to_send
from .. import procfs
from ..model import Waiter
from . import outputs, sending, source

MYPY = False
if MYPY:
    from typing import Callable, Dict, List, Optional, Tuple, Union  # noqa: F401

    from ...together.helpers import Helper  # noqa: F401
    from ..command_lines import Call  # noqa: F401

    # From a launcher's pid and command: what is to wait for a turn, or else an argument to start it with at once.
    Judge = Callable[[int, List[str]], Union[Call, str]]

ASKING, WAITING, RUNNING, EVICTED, CLEARING, AWAY = range(6)
_SO_PEERCRED = getattr(socket, "SO_PEERCRED", 17)
# A process may have 1,024 files open. Further launchers wait to be accepted.
_MOST_TURNS = 768
_LONGEST_MESSAGE = 1 << 18
_MOST_KILLS_BY_OTHERS = 2


class Turn:
    """An evicted one is CLEARING from the end of its command until the last of its other processes has gone."""

    def __init__(self, connection, pid):
        # type: (socket.socket, int) -> None
        self.connection, self.pid = connection, pid
        self.state = ASKING
        self.call = None  # type: Call  # type: ignore[assignment]
        self.waiter = None  # type: Waiter  # type: ignore[assignment]
        self.is_sparing = False
        self.records = []  # type: List[str]
        self.kills_by_others = self.kernels_kills = 0
        # The compiler's name while a helper may take this, and the helper that has it.
        self.compiler, self.began_at = "", 0.0
        self.helper = None  # type: Optional[Helper]


class Desk:
    def __init__(self, address, judge, records):
        # type: (str, Judge, outputs.Outputs) -> None
        self.turns = {}  # type: Dict[int, Turn]
        self._judge, self._outputs = judge, records
        self._ended = []  # type: List[Tuple[int, bool]]
        self._by_descriptor = {}  # type: Dict[int, Turn]
        self._message = bytearray(_LONGEST_MESSAGE)
        self._address = address
        self._listener = None  # type: Optional[socket.socket]
        self._poll = select.poll()
        self.helpers = []  # type: List[Helper]
        self._busy_at = self._longest_s = 0.0

    def open(self):
        # type: () -> None
        if not self._listener:
            self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            self._listener.bind(b"\0" + raw(self._address))
            self._listener.listen(socket.SOMAXCONN)
            self._poll.register(self._listener, select.POLLIN)

    def close(self):
        # type: () -> None
        """A launcher that waits then fails, and a new one runs its command at once."""
        for connection in [self._listener] + [turn.connection for turn in self.turns.values()]:
            if connection:
                connection.close()
        self.turns, self._by_descriptor, self._ended, self._listener, self._poll = {}, {}, [], None, select.poll()
        self._outputs.close()

    def tend(self, now):
        # type: (float) -> None
        self._outputs.tend(now)

    def waiting(self):
        # type: () -> List[Waiter]
        return [turn.waiter for turn in self.turns.values() if turn.state == WAITING]

    def listen(self, seconds):
        # type: (float) -> bool
        """Says whether there was news, as soon as there is any."""
        try:
            events = self._poll.poll(max(0, 1000 * seconds))
        except select.error:  # A signal, in Python 2.
            return False
        ready = {descriptor for descriptor, dummy in events}
        for descriptor in ready.intersection(self._by_descriptor):
            self._hear(self._by_descriptor[descriptor])
        if self._listener:
            if self._listener.fileno() in ready:
                self._accept(self._listener.accept()[0])
            self._poll.modify(self._listener, select.POLLIN if len(self.turns) < _MOST_TURNS else 0)
        return bool(events)

    def take_ended(self):
        # type: () -> List[Tuple[int, bool]]
        """The pids of those whose commands have ended unevicted since the last call, and whether each succeeded."""
        ended, self._ended = self._ended, []
        return ended

    def start(self, pid, is_sparing):
        # type: (int, bool) -> None
        turn = self.turns[pid]
        turn.state, turn.is_sparing, turn.kernels_kills = RUNNING, is_sparing, procfs.kernels_kills()
        self._begin(turn, source.RUN + raw(turn.call.sparing if is_sparing else ""))

    def share_out(self):
        # type: () -> None
        """Whatever still waits once this host has started what it can."""
        now, turns = procfs.uptime(), self.turns.values()
        waiting, away = ([turn for turn in turns if turn.state == state] for state in (WAITING, AWAY))
        is_idle = len(away) == len(self.turns)
        if not (is_idle and away):
            self._busy_at = now
        unbegun = sending.in_hand(away)[:1] if is_idle else []
        for turn in sending.to_take_back(away, now - self._busy_at, self._longest_s) + unbegun:
            turn.state, turn.compiler = EVICTED, ""
        for turn, helper in sending.to_send(waiting, away, [one for one in self.helpers if one.rests_until <= now]):
            turn.state, turn.helper = AWAY, helper
            self._begin(turn, source.SEND + raw(helper.script()))

    def expect_eviction(self, pid, for_good):
        # type: (int, bool) -> bool
        """Says whether the launcher will run its command again."""
        turn = self.turns.get(pid)
        if turn and turn.state == RUNNING and for_good:
            turn.call = turn.call._replace(can_redo=False)
        elif turn and turn.state == RUNNING and turn.call.can_redo:
            turn.state = EVICTED
            return True
        return False

    def requeue(self, has_processes):
        # type: (Callable[[int], bool]) -> None
        for turn in self.turns.values():
            if turn.state == CLEARING and not has_processes(turn.pid):
                turn.state = WAITING

    def _begin(self, turn, answer):
        # type: (Turn, bytes) -> None
        turn.records = turn.records or [self._outputs.begin(path) for path in turn.call.outputs]
        turn.began_at = procfs.uptime()
        _say(turn, answer)

    def _accept(self, connection):
        # type: (socket.socket) -> None
        pid, user, dummy = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, _SO_PEERCRED, 12))
        if user != os.geteuid() or pid in self.turns:
            connection.close()
            return
        self.turns[pid] = self._by_descriptor[connection.fileno()] = Turn(connection, pid)
        self._poll.register(connection, select.POLLIN)

    def _hear(self, turn):
        # type: (Turn) -> None
        try:
            size = turn.connection.recv_into(self._message)
        except EnvironmentError:  # The launcher was killed with an answer unread.
            size = 0
        message = bytes(self._message[:size])
        if not message:
            self._dismiss(turn, succeeded=False)
        elif turn.state == ASKING:
            self._enrol(turn, message)
        elif turn.state == EVICTED:
            turn.state = CLEARING
        else:
            self._conclude(turn, struct.unpack("i", message)[0])

    def _enrol(self, turn, message):
        # type: (Turn, bytes) -> None
        words = to_native(message, errors="surrogate_or_strict").split("\0")
        # The program's path says more than the name that it was called by.
        call = self._judge(turn.pid, words[:1] + words[2:])
        if isinstance(call, str):
            _say(turn, source.PASS + raw(call))
            self._dismiss(turn, succeeded=True)
        else:
            turn.state, turn.call = WAITING, call
            turn.compiler = compiler_to_send(words[:1] + words[2:]) if self.helpers and call.can_redo else ""
            turn.waiter = Waiter(turn.pid, call.unit, procfs.uptime(), call.can_redo, bool(call.sparing))

    def _conclude(self, turn, status):
        # type: (Turn, int) -> None
        """A compiler's driver turns the kill of its compiler into an ordinary failure."""
        killed = status in (signal.SIGKILL, (128 + signal.SIGKILL) << 8)
        starved = killed or (status and procfs.kernels_kills() > turn.kernels_kills)
        self._longest_s = max(self._longest_s, procfs.uptime() - turn.began_at)
        if turn.state == AWAY and turn.helper:
            turn.helper.note(not status, procfs.uptime())
        if turn.state == AWAY and status:
            # Only this host's compiler can tell whether the source is at fault.
            turn.state, turn.compiler = CLEARING, ""
        elif starved and turn.call.can_redo and turn.kills_by_others < _MOST_KILLS_BY_OTHERS:
            turn.state, turn.kills_by_others = CLEARING, turn.kills_by_others + 1
            self._ended.append((turn.pid, False))
        else:
            self._dismiss(turn, succeeded=not status)

    def _dismiss(self, turn, succeeded):
        # type: (Turn, bool) -> None
        for record in turn.records:
            (self._outputs.finish if succeeded else outputs.discard)(record)
        if turn.state != ASKING:
            self._ended.append((turn.pid, succeeded))
            _say(turn, source.END)
        self._poll.unregister(turn.connection)
        del self.turns[turn.pid], self._by_descriptor[turn.connection.fileno()]
        turn.connection.close()


def _say(turn, answer):
    # type: (Turn, bytes) -> None
    try:
        turn.connection.send(answer)
    except EnvironmentError:  # The launcher has been killed, which the next listening tells.
        pass
