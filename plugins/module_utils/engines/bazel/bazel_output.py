"""Reads one pass's output as it arrives, and tells memory deaths from real errors. Pure."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import re
from collections import deque

from ...diagnosis.engine import diagnose

MYPY = False
if MYPY:
    from typing import Any, Deque, Dict, List, Optional  # noqa: F401

_MOST_LINES = 200
_MOST_ERRORS = 20
# The hook puts itself back.
_ABOUT_THE_HOOK = "WARNING: ignoring LD_PRELOAD in environment."
# Without a terminal, the oldest releases start progress and information with "____".
_MESSAGE = re.compile(
    r"(?:ERROR|INFO|WARNING|DEBUG|FAILED|FATAL): |____|Target \S+ |Use --verbose_failures|\[[\d,]+ / "
)
_PROGRESS = re.compile(r"(?:____)?\[([\d,]+) / ([\d,]+)\]")
_PROCESSES = re.compile(r"INFO: [\d,]+ process(?:es)?(?:[:,] (.*))?\.$")
# Anything may print "ERROR: ". These are Bazel's own errors, after which the build cannot succeed.
_BUILD_ERROR = re.compile(r"ERROR: (?:.*(?:BUILD|WORKSPACE|\.bazel|\.bzl):\d+|Analysis of target|Skipping ')")
_KILLED = re.compile(r"failed:? \((?:Killed|Exit 137)\)|terminated by signal 9\b|exited with status 137\b")
_EXITED = re.compile(r"failed:? \(Exit \d+\)|exited with status \d+")
# The oldest releases say how an action ended only after its whole command, lines below.
_LATE_STATUS = re.compile(
    r"\): (?:com\.google\.devtools\.\S+: )?Process (?:terminated by signal|exited with status) \d+"
)
# The wrapper around nvcc hides a failure, which then shows only in the lines before one of these.
_OUTPUT_MISSING = re.compile(r"was not created|not all outputs were created|error while parsing \.d file")


class BazelOutput:
    def __init__(self):
        # type: () -> None
        self.done = self.total = 0
        # None until Bazel says; versions before 0.14 never do.
        self.ran_actions = None  # type: Optional[bool]
        # Error messages, each a list of lines: of actions killed whole, as evictions are,
        self.killed = []  # type: List[List[str]]
        # of actions whose compiler or linker ran out of memory,
        self.starved = []  # type: List[List[str]]
        # and of those that have nothing to do with memory, without the ones that only follow from another.
        self.real_errors = []  # type: List[List[str]]
        self.tail = deque(maxlen=_MOST_LINES)  # type: Deque[str]
        self._error = []  # type: List[str]

    @property
    def real_error(self):
        # type: () -> Optional[List[str]]
        return self.real_errors[0] if self.real_errors else None

    def feed(self, line):
        # type: (str) -> None
        if _MESSAGE.match(line):
            self.finish_message()
        if self._error or _BUILD_ERROR.match(line):
            self._error.append(line)
            if len(self._error) > _MOST_LINES:
                del self._error[_MOST_LINES // 2]
            return
        if line != _ABOUT_THE_HOOK:
            self.tail.append(line)
        progress, processes = _PROGRESS.match(line), _PROCESSES.match(line)
        if progress:
            self.done, self.total = (int(count.replace(",", "")) for count in progress.groups())
        elif processes:
            kinds = re.findall(r"\d+ ([^,]+)", processes.group(1) or "")
            self.ran_actions = any(kind not in ("internal", "action cache hit") for kind in kinds)

    def finish_message(self):
        # type: () -> None
        """Call when the output pauses: only the next message shows where an error ends, and it may be long off."""
        error, self._error = self._error, []
        if not error:
            return
        status = " ".join(error[:1] + _LATE_STATUS.findall("\n".join(error))[:1])
        if _KILLED.search(status):
            self.killed.append(error)
            return
        if _OUTPUT_MISSING.search(error[0]):
            error = list(self.tail)[-10:] + error
        if diagnose(error)["kind"] in ("compiler_oom", "linker_oom", "address_space_32bit"):
            self.starved.append(error)
        elif (_EXITED.search(status) or not (self.killed or self.starved)) and self._is_news(error, status):
            self.real_errors.append(error)

    def _is_news(self, error, status):
        # type: (List[str], str) -> bool
        """Bazel repeats an error of the analysis for each rule that it affects."""
        if not self.real_errors or len(self.real_errors) >= _MOST_ERRORS:
            return not self.real_errors
        if _EXITED.search(status) or error[0].startswith("ERROR: Skipping"):
            return True
        kinds = ["unknown"] + [diagnose(known)["kind"] for known in self.real_errors]
        return diagnose(error)["kind"] not in kinds

    def diagnosis(self, error=None):
        # type: (Optional[List[str]]) -> Dict[str, Any]
        """Of a failure that was no memory death of an action."""
        lines = error or self.real_error or list(self.tail)
        found = diagnose(lines)
        return dict(
            found, evidence=found["evidence"] or lines[:5] if self.real_error else found["evidence"] or lines[-5:]
        )


def label_in(error):
    # type: (List[str]) -> Optional[str]
    """The target that an error's first line names."""
    match = re.search(r"(?<=[ '])@*[\w.~+-]*//[\w./+-]*:[^\s')]+", error[0]) if error else None
    return match.group(0) if match else None
