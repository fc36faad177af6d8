"""The files of one job. They are replaced and deleted freely, so they get a folder that holds nothing else."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import errno
import fcntl
import os
import re

from ..files import make_dirs

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

# Any folder may be given. One that has other things in it gets this subfolder.
SUBFOLDER = "edgebuild-job"
_MARK = ".edgebuild-job"
# A profile is put there before the first run.
_BEFORE_A_RUN = frozenset(["profile.json"])
_OWN = re.compile(
    r"(journal\.jsonl|(checkpoint|closing|profile|progress|servers|source|steps|unpackaged)\.json)(\.damaged(-\d+)?)?$|build\.log(\.1|\.previous)?$"
    r"|(running|client)\.lock$|private\.bazelrc$|stop$|\.edgebuild-(job|joined|launcher|outputs|reserve|tmp)$"
)
_OWN_BEFORE_THE_MARK = ("reserve", "tmp")


class StateDir:
    def __init__(self, path):
        # type: (str) -> None
        self.name = os.path.basename(os.path.realpath(path))
        self.path = _own_folder(os.path.realpath(path))
        self.journal = os.path.join(self.path, "journal.jsonl")
        self.log = os.path.join(self.path, "build.log")
        self.earlier_log = self.log + ".1"
        # These four are the engine's.
        self.servers = os.path.join(self.path, "servers.json")
        self.closing_command = os.path.join(self.path, "closing.json")
        self.private_flags = os.path.join(self.path, "private.bazelrc")
        self.checkpoint = os.path.join(self.path, "checkpoint.json")
        self.reserve = os.path.join(self.path, ".edgebuild-reserve")
        self.progress = os.path.join(self.path, "progress.json")
        self.profile = os.path.join(self.path, "profile.json")
        self.tmp = os.path.join(self.path, ".edgebuild-tmp")
        self.launcher = os.path.join(self.path, ".edgebuild-launcher")
        self.outputs = os.path.join(self.path, ".edgebuild-outputs")
        # A run is alive while this is locked. Unlike a pid, a lock cannot outlast a reboot or be reused.
        self.running_lock = os.path.join(self.path, "running.lock")
        # Held by whoever is looking at or starting a run, so that two controllers start one.
        self.client_lock = os.path.join(self.path, "client.lock")
        self.stop_request = os.path.join(self.path, "stop")
        # Left by a task that joins a running command, whose sources may have changed since it began.
        self.joined = os.path.join(self.path, ".edgebuild-joined")
        # In the environment of all that a run starts, so that the next run can find its leftovers.
        self.marker = {"EDGEBUILD_STATE_DIR": self.path}

    def claim(self):
        # type: () -> None
        make_dirs(self.path)
        os.close(os.open(os.path.join(self.path, _MARK), os.O_WRONLY | os.O_CREAT, 0o644))

    def is_alive(self):
        # type: () -> bool
        try:
            with open(self.running_lock) as stream:
                fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except EnvironmentError as error:
            return error.errno == errno.EWOULDBLOCK
        return False


def files_of_a_job(folder):
    # type: (str) -> List[str]
    """The names in the folder that jobs wrote. None, unless the folder is a job's."""
    names = os.listdir(folder) if _is_a_jobs(folder) else []
    return [name for name in names if _OWN.match(name) or (name in _OWN_BEFORE_THE_MARK and _MARK not in names)]


def _is_a_jobs(folder):
    # type: (str) -> bool
    """Before there was a mark, a run left a journal between two empty locks."""
    locks = [os.path.join(folder, name) for name in ("running.lock", "client.lock")]
    return os.path.isfile(os.path.join(folder, _MARK)) or (
        os.path.isfile(os.path.join(folder, "journal.jsonl"))
        and all(os.path.isfile(lock) and not os.path.getsize(lock) for lock in locks)
    )


def _own_folder(folder):
    # type: (str) -> str
    try:
        names = set(os.listdir(folder))
    except OSError:  # Not there yet, or not this user's: the first write tells.
        return folder
    return folder if names <= _BEFORE_A_RUN or _is_a_jobs(folder) else _own_folder(os.path.join(folder, SUBFOLDER))
