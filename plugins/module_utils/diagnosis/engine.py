"""Finds the first real cause in a log, in one pass and in bounded memory."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import re

from .kinds import CLUES, KINDS
from .lines import messages

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, List, Optional, Set, Tuple  # noqa: F401

    from .signs import Kind, Sign  # noqa: F401

_EVIDENCE_LINES = 6
_EVIDENCE_WIDTH = 490
# Lines further apart than this belong to different failures.
_NEARBY = 40

_WORD = re.compile(r"[a-z]+")
_HEADER = re.compile(r"ERROR: .*(?:\bfailed\b|was not created|error while parsing \.d file|no such package)")
_SUMMARY = re.compile(r"\w+: (?:Build did NOT|Analysis of target|Loading failed|.*not all outputs were created)")
_OTHER_ACTION = re.compile(r"INFO: From |INFO: Elapsed time|\[\d+/\d+\] |ninja: build stopped")
_FAILED_STEP = re.compile(r"CMake Error|g?make\S*: \*\*\* ")
_BAZEL_FILE = re.compile(r"/(?:BUILD|WORKSPACE)(?:\.\w+)?:\d")
_ANY_ERROR = re.compile(
    r"^(?:ERROR|FATAL|FAILED|E):|\b(?:error|fatal)\s*:|\w(?:Error|Exception):|\*\*\* |: cannot find -l"
)
# pip says these of any failure, and some before the failure's own output.
_BOILERPLATE = re.compile(
    r"error: (?:subprocess-exited|metadata-generation|legacy-install|failed-wheel)"
    r"|ERROR: (?:Failed (?:building|to build|cleaning)|Could not build wheels|Command errored out)"
)
# What a compiler says about a place in the source can quote any words, those of a memory death too.
_SOURCE_ERROR = re.compile(r"\S+(?::\d+|\(\d+\)): (?:fatal )?error: ")


def diagnose(lines):
    # type: (Iterable[str]) -> Dict[str, Any]
    """kind, memory, evidence and remedy for a whole log, or for one failed action's part of it."""
    scan = _Scan()
    for number, text, is_warning in messages(lines):
        scan.read(number, text, is_warning)
    findings = [finding for finding in scan.findings.values() if finding.holds(scan.clues)]
    cause = _first_cause(findings)
    if cause is None:
        return for_kind("unknown", scan.first_errors)
    diagnosis = for_kind(cause.kind.name, _evidence(cause, findings))
    if cause.kind.for_bazel and "bazel" in scan.clues:
        diagnosis["remedy"] += " " + cause.kind.for_bazel
    return diagnosis


def for_kind(kind, evidence):
    # type: (str, Iterable[str]) -> Dict[str, Any]
    """The diagnosis for a cause that the caller already knows."""
    known = _KIND_BY_NAME[kind]
    return {"kind": known.name, "memory": known.memory, "evidence": list(evidence), "remedy": known.remedy}


class _Finding:
    """Where a sign first showed, and the line with which Bazel or Ninja reported the action that printed it."""

    def __init__(self, rank, kind, sign, number, lines, header):
        # type: (int, Kind, Sign, int, List[str], str) -> None
        self.order = (number, rank)
        self.kind = kind
        self.sign = sign
        self.number = number
        self.lines = lines
        self.header = header

    def holds(self, clues):
        # type: (Set[str]) -> bool
        if self.sign.given and self.sign.given not in clues:
            return False
        return bool(re.search(self.sign.header, self.header.lower()))


class _Scan:
    """Keeps one finding per sign, so its size does not depend on the log's."""

    def __init__(self):
        # type: () -> None
        self.findings = {}  # type: Dict[int, _Finding]
        self.clues = set()  # type: Set[str]
        self.first_errors = []  # type: List[str]
        self._header = ""
        self._previous = ""
        self._has_failed = False

    def read(self, number, text, is_warning):
        # type: (int, str, bool) -> None
        self._follow_steps(number, text)
        if not is_warning and len(self.first_errors) < _EVIDENCE_LINES and _is_error(text):
            self.first_errors.append(_excerpt(text, ""))
        lower = text.lower()
        for word in _KEY_WORDS.intersection(_WORD.findall(lower)):
            self.clues.update(name for name, phrase in _CLUES_BY_WORD.get(word, ()) if phrase in lower)
            for rank, kind, sign in _SIGNS_BY_WORD.get(word, ()):
                if (sign.in_warning or not is_warning) and sign.phrase in lower and self._is_open(rank):
                    self._try(rank, kind, sign, number, text)
        self._previous = text

    def _is_open(self, rank):
        # type: (int) -> bool
        """A sign that needs a failed action may have shown outside any before."""
        known = self.findings.get(rank)
        return known is None or bool(known.sign.header and self._header and not known.header)

    def _try(self, rank, kind, sign, number, text):
        # type: (int, Kind, Sign, int, str) -> None
        lower = text.lower()
        if not (re.search(sign.line, lower) and re.search(sign.before, self._previous.lower())):
            return
        if not (kind.memory and _SOURCE_ERROR.match(lower)):
            before = [_excerpt(self._previous, "")] if sign.before else []
            lines = before + [_excerpt(text, sign.phrase)]
            self.findings[rank] = _Finding(rank, kind, sign, number, lines, self._header)

    def _follow_steps(self, number, text):
        # type: (int, str) -> None
        if _OTHER_ACTION.match(text):
            self._header = ""
        elif text.startswith("FAILED: ") and not _SUMMARY.match(text):
            self._header, self._has_failed = _excerpt(text, ""), True
        elif _HEADER.match(text) and not _SUMMARY.match(text):
            self._header, self._has_failed = _excerpt(text, "failed"), True
            if _BAZEL_FILE.search(text):
                self.clues.add("bazel")
            # Old Bazel prints an action's output first and its ERROR line after.
            for finding in self.findings.values():
                if not finding.header and number - finding.number <= _NEARBY:
                    finding.header = self._header
        elif _FAILED_STEP.match(text):
            self._has_failed = True
        elif text.startswith("-- Build files have been written") and not self._has_failed:
            # CMake has succeeded, so the errors so far were those of its probes.
            self.findings = {rank: found for rank, found in self.findings.items() if found.sign.in_warning}
            self.first_errors = []


def _is_error(text):
    # type: (str) -> bool
    return bool(_ANY_ERROR.search(text)) and not _BOILERPLATE.match(text)


def _first_cause(findings):
    # type: (List[_Finding]) -> Optional[_Finding]
    strong = [finding for finding in findings if not finding.sign.weak]
    # A weak sign of memory is always a failed action's. A build may have gone on past the others, warnings above all.
    weak = sorted(findings, key=lambda finding: (not finding.kind.memory, finding.sign.in_warning, finding.order))
    ordered = sorted(strong, key=lambda finding: finding.order) or weak
    if not ordered:
        return None
    cause = ordered[0]
    for later in ordered[1:]:
        if cause.kind.name in later.kind.explains and 0 <= later.number - cause.number <= _NEARBY:
            cause = later
    return cause


def _evidence(cause, findings):
    # type: (_Finding, List[_Finding]) -> List[str]
    evidence = [cause.header] if cause.header and not cause.lines[-1].startswith("ERROR: /") else []
    for finding in sorted(findings, key=lambda finding: finding.order):
        same_failure = finding.header == cause.header and abs(finding.number - cause.number) <= _NEARBY
        # What the cause explains, such as a compile error, tells where it struck.
        is_symptom = finding.kind.name == "source_compile_error" and finding.kind.name in cause.kind.explains
        if same_failure and (finding.kind is cause.kind or is_symptom):
            evidence += [line for line in finding.lines if not any(line in shown for shown in evidence)]
    return evidence[:_EVIDENCE_LINES]


def _excerpt(text, phrase):
    # type: (str, str) -> str
    """A long line's start, which names the target, and the part around the phrase."""
    if len(text) <= _EVIDENCE_WIDTH:
        return text
    fifth = _EVIDENCE_WIDTH // 5
    position = text.lower().find(phrase)
    if position <= 3 * fifth:
        return text[:_EVIDENCE_WIDTH] + " ..."
    return text[: 2 * fifth] + " ... " + text[position - fifth : position + 2 * fifth]


def _by_longest_word(entries):
    # type: (Iterable[Tuple[str, Any]]) -> Dict[str, List[Any]]
    """An index that lets one look-up per word of a line stand in for a search per phrase."""
    index = {}  # type: Dict[str, List[Any]]
    for phrase, entry in entries:
        index.setdefault(max(_WORD.findall(phrase), key=len), []).append(entry)
    return index


_KIND_BY_NAME = {kind.name: kind for kind in KINDS}
_SIGNS = [(kind, sign) for kind in KINDS for sign in kind.signs]
_SIGNS_BY_WORD = _by_longest_word((sign.phrase, (rank, kind, sign)) for rank, (kind, sign) in enumerate(_SIGNS))
_CLUES_BY_WORD = _by_longest_word((phrase, (name, phrase)) for name in CLUES for phrase in CLUES[name])
_KEY_WORDS = frozenset(_SIGNS_BY_WORD) | frozenset(_CLUES_BY_WORD)
