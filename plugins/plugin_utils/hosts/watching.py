"""Waits for detached jobs in short looks, so that progress shows and a dropped connection costs nothing."""

from __future__ import annotations

import json
import shlex
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from queue import Empty, Queue

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..records import Problem
from ..report.progress import progress_line
from ..report.terminal import printable

# Far cheaper than a module, for the controller and for a board that is short of memory.
_LOOK = """
import fcntl, glob, sys
for journal in glob.glob(sys.argv[1] + "/journal.jsonl"):
    sys.stdout.write("".join(line for line in open(journal) if '"grade"' in line and '"proved"' not in line))
for lock in glob.glob(sys.argv[1] + "/running.lock") + glob.glob(sys.argv[1] + "/edgebuild-job/running.lock"):
    try:
        fcntl.flock(open(lock), fcntl.LOCK_SH | fcntl.LOCK_NB)
    except EnvironmentError:
        progress = glob.glob(lock[:-12] + "progress.json")
        print("job running " + (open(progress[0]).read() if progress else ""))
        break
else:
    print("job ended")
"""
_LONGEST_PAUSE_S = 20


@dataclass
class Watch:
    host: str
    action: ActionBase
    python: str
    state_dir: str
    patience_s: int
    # For a job that does not name its step.
    label: str = "job"
    # Where the job runs, if not on that host.
    machine: str = ""
    heard_at: float = 0.0
    trouble: str = ""
    shown_at: float = -60.0
    # The rehearsal's lines in the journal, and those that have been shown.
    findings: str = ""
    told: set[str] = field(default_factory=set)

    def look(self) -> str:
        """What the host said, or nothing where it could not be asked."""
        try:
            argv = shlex.join(["-c", _LOOK, self.state_dir])
            result = self.action._low_level_execute_command(f"{self.python} {argv}")
        except AnsibleError as error:
            result = {"stdout": "", "stderr": str(error)}
        self.findings, dummy, said = f"\n{result['stdout']}".partition("\njob ")
        said = said.strip()
        self.trouble = "" if said else str(result["stderr"]).strip() or "The host did not answer."
        if not said:
            self.action._connection.close()
        return said


def wait_for_any(watches: Sequence[Watch], waits: bool = True) -> tuple[list[str], dict[str, Problem]]:
    """The hosts whose jobs have ended, and those that stayed silent. Unless it `waits`, it looks once at each."""
    started_at, answers, is_over = time.monotonic(), Queue[tuple[Watch, str]](), threading.Event()

    def follow(watch: Watch) -> None:
        """In a thread of its own, since a look at a host that has lost power may hang."""
        while not is_over.is_set():
            answers.put((watch, watch.look()))
            is_over.wait(min(_LONGEST_PAUSE_S, 0.5 + (time.monotonic() - started_at) / 20))

    for watch in watches:
        watch.heard_at = started_at
        threading.Thread(target=copy_context().run, args=(follow, watch), daemon=True).start()
    ended: list[str] = []
    lost: dict[str, Problem] = {}
    unheard = {watch.host for watch in watches}
    while not (ended or lost) and (waits or unheard) or not answers.empty():
        with suppress(Empty):
            watch, said = answers.get(timeout=1)
            unheard.discard(watch.host)
            ended += [watch.host] * (said == "ended" and watch.host not in ended)
            _show_findings(watch)
            _show(watch, said, time.monotonic() - started_at)
        lost = {watch.host: _loss(watch) for watch in watches if _is_lost(watch) and watch.host not in ended}
    is_over.set()
    return ended, lost


def _show_findings(watch: Watch) -> None:
    """At once, since the job may end only tomorrow."""
    for line in [line for line in watch.findings.splitlines() if line not in watch.told]:
        watch.told.add(line)
        with suppress(ValueError, KeyError, TypeError):  # It may be half written, or a login's greeting.
            finding = json.loads(line)
            if finding["grade"] != "untried":
                said = printable(f"[{watch.machine or watch.host}] rehearsal: {finding['grade']}: {finding['text']}")
                Display().display(said, color=None if finding["grade"] == "estimate" else "bright purple")


def _show(watch: Watch, said: str, waited_s: float) -> None:
    """A line every few seconds at first, and one a minute in a build that takes hours."""
    watch.heard_at = time.monotonic() if said else watch.heard_at
    if waited_s < watch.shown_at + min(60, 5 + waited_s / 20):
        return
    name = watch.machine or watch.host
    with suppress(ValueError, KeyError):  # The file may be half written.
        progress = json.loads(said.removeprefix("running")) if said else None
        line = progress_line(name, progress.get("step", watch.label), progress) if progress else ""
        Display().display(line or f"[{name}] connection lost; the job goes on, reconnecting")
        watch.shown_at = waited_s


def _is_lost(watch: Watch) -> bool:
    """A look that neither answers nor fails gets a minute more, since a board that swaps is slow."""
    return time.monotonic() > watch.heard_at + watch.patience_s + (0 if watch.trouble else _LONGEST_PAUSE_S + 60)


def _loss(watch: Watch) -> Problem:
    return Problem(watch.trouble or "The host has stopped answering.", kind="unreachable")
