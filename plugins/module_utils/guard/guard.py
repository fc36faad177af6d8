"""Installs, starts and calls the guard that undoes a temporary change with no controller. Needs root."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import subprocess
import time
from contextlib import contextmanager

from .. import programs
from ..errors import FleetError
from ..files import make_dirs, read_text, remove_tree, write_atomically
from .locks import is_locked, locked
from .texts import STILL_HELD, texts_for

MYPY = False
if MYPY:
    from typing import Callable, Iterator  # noqa: F401

    from .texts import Subject  # noqa: F401

_START_POLLS = 600


class Guard:
    def __init__(self, subject, warn):
        # type: (Subject, Callable[[str], None]) -> None
        self._subject, self._warn = subject, warn
        self._unit = subject.service + ".service"
        self._script = os.path.dirname(subject.record) + "/guard.sh"
        self._texts = texts_for(subject, self._script)

    def install(self):
        # type: () -> None
        """Call before the change is made. It all stays, and does nothing while no change is in force."""
        self._make_folders()
        service, is_new = self._subject.service, _write(self._script, self._texts.script, 0o644)
        if _has_systemd():
            is_new |= _write("/etc/systemd/system/" + self._unit, self._texts.systemd_unit, 0o644)
            if is_new or not os.path.exists("/etc/systemd/system/multi-user.target.wants/" + self._unit):
                self._set_up("systemctl", "enable", self._unit)
                self._set_up("sync")
        elif programs.locate("update-rc.d") and os.path.isdir("/etc/init.d"):
            is_new |= _write("/etc/init.d/" + service, self._texts.init_script, 0o755)
            if is_new or not _starts_in_runlevel_2(service):
                self._set_up("update-rc.d", service, "defaults")
                self._set_up("sync")
        else:
            self._warn("With no systemd or update-rc.d here, a reboot does not restore %s." % self._subject.what)

    @contextmanager
    def held_still(self):
        # type: () -> Iterator[None]
        """Meanwhile a live guard neither restores nor leaves."""
        self._make_folders()
        with locked(self._subject.run_dir + "/mutex"):
            yield

    def keep_running(self):
        # type: () -> None
        """Call while it is held still."""
        alive = self._subject.run_dir + "/alive"
        if is_locked(alive):
            return
        if _has_systemd():
            self._set_up("systemctl", "restart", self._unit)
        else:
            with open(os.devnull, "r+b") as null:
                argv = ["/bin/sh", self._script, "watch"]
                subprocess.Popen(
                    argv, stdin=null, stdout=null, stderr=null, env={}, close_fds=True, preexec_fn=os.setsid
                )
        for dummy in range(_START_POLLS):
            if is_locked(alive):
                return
            time.sleep(0.05)
        remedy = "`sudo sh %s watch` shows why; it needs flock." % self._script
        raise FleetError("The guard of %s did not start." % self._subject.what, remedy)

    def offer_lease(self, lease, grace_seconds):
        # type: (str, int) -> None
        """Call while it is held still, once the change is complete. Without this the guard restores at once."""
        now = int(float((read_text("/proc/uptime") or "0").split()[0]))
        write_atomically(self._subject.run_dir + "/grace", "%d %d\n" % (now, now + grace_seconds + 1))
        (_touch if is_locked(lease) else remove_tree)(self._subject.run_dir + "/joined")
        _touch(lease)

    def restore(self):
        # type: () -> bool
        """False where a job still holds the lease. The guard need not be installed."""
        ending = programs.attempt(["/bin/sh", "-c", self._texts.script, self._script, "restore"])
        for line in ending.output.splitlines():
            self._warn(line)
        if ending.status not in (0, STILL_HELD):
            cause = "Could not restore %s: %s" % (self._subject.what, ending.errors.strip())
            raise FleetError(cause, "Put that right and run again.")
        return bool(ending.status == 0)

    def _make_folders(self):
        # type: () -> None
        for path in (os.path.dirname(self._subject.record), self._subject.run_dir):
            make_dirs(path)
            status = os.stat(path)
            if status.st_uid != 0 or status.st_mode & 0o022:
                cause = "Users other than root can write to %s, which root must trust." % path
                raise FleetError(cause, "Remove that folder.")
            os.chmod(path, 0o755)

    def _set_up(self, *argv):
        # type: (*str) -> None
        programs.run(list(argv), "Setting up the guard of %s failed in %s" % (self._subject.what, argv[0]))


def _has_systemd():
    # type: () -> bool
    return os.path.isdir("/run/systemd/system")


def _starts_in_runlevel_2(service):
    # type: (str) -> bool
    names = os.listdir("/etc/rc2.d") if os.path.isdir("/etc/rc2.d") else []
    return any(name.startswith("S") and name.endswith(service) for name in names)


def _write(path, text, mode):
    # type: (str, str, int) -> bool
    if read_text(path) == text:
        return False
    write_atomically(path, text, mode)
    return True


def _touch(path):
    # type: (str) -> None
    with open(path, "ab") as stream:
        os.fchmod(stream.fileno(), 0o644)
