"""Turns a raw log into short, clean lines, without the source and commands that tools merely quote."""

from __future__ import absolute_import, division, print_function

import re

MYPY = False
if MYPY:
    from typing import Iterable, Iterator, List, Tuple  # noqa: F401

# No pattern ever sees more than a window, which keeps the time linear in the length of a line.
_WINDOW = 1500
_OVERLAP = 300
_LONGEST_CMAKE_MESSAGE = 300

_LINE = re.compile(r"[^\r\n]+")
_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]")
_TIMESTAMP = re.compile(r"\(\d\d:\d\d:\d\d\) |\d{4}-\d\d-\d\dT[\d:.]{8,18}Z ")
_DIAGNOSTIC = re.compile(r"\s*\S+(?::\d+|\(\d+\)): +(?:fatal )?(?:warning|error|note|remark)\b")
_CARET = re.compile(r"[ \t~|]*\^[ \t~^]*$")
_NUMBERED_SOURCE = re.compile(r"\s*\d* \|(?: |$)")
_CMAKE_MESSAGE = re.compile(r"( *)CMake (?:Deprecation )?(?:Error|Warning)\b")
_WARNING = re.compile(
    r"\s*(?:WARNING\b|\[WARNING\]|DEBUG:|DEPRECATION:|INFO:|[WN]: |-- |CMake (?:\w+ )?Warning|Retrying \(|"
    r"\[[\d,]+ / [\d,]+\]|checking )"
    r"|\s*(?:\S+ ){0,3}(?:[Ww]arning|note|remark)(?: #[\w-]+)? ?:"
    r"|\S+ \S+: [WI] "
    r"|\S+ \w+Warning: "
)


def split_lines(text):
    # type: (str) -> Iterator[str]
    """The non-empty lines of a text, one at a time."""
    return (match.group(0) for match in _LINE.finditer(text))


def messages(lines):
    # type: (Iterable[str]) -> Iterator[Tuple[int, str, bool]]
    """(the message's number, text, is only a warning) for all that the tools said.

    A long line comes as overlapping pieces. A message of CMake's comes whole, since CMake wraps it at any word, and
    then line by line, since it may hold a compiler's output.
    """
    for number, message in enumerate(_grouped(_without_quotations(_cleaned(lines)))):
        for line in message if len(message) == 1 else [" ".join(" ".join(message).split())] + message[1:]:
            is_warning = bool(_WARNING.match(message[0][:_WINDOW]))
            for start in range(0, max(len(line) - _OVERLAP, 1), _WINDOW - _OVERLAP):
                yield number, line[start : start + _WINDOW].strip(), is_warning


def _grouped(lines):
    # type: (Iterable[str]) -> Iterator[List[str]]
    """A message of CMake's is its first line and what is indented below it. Any other is one line."""
    message, margin = [], ""  # type: List[str], str
    for line in lines:
        if line.isspace():
            continue
        start = _CMAKE_MESSAGE.match(line)
        if message and not start and len(message) < _LONGEST_CMAKE_MESSAGE and _continues(message, margin, line):
            message.append(line[:_WINDOW])
            continue
        if message:
            yield message
        if start:
            message, margin = [line], start.group(1)
        else:
            message = []
            yield [line]
    if message:
        yield message


def _continues(message, margin, line):
    # type: (List[str], str, str) -> bool
    # The list of NOTFOUND variables is the one message that is not indented.
    announced = message[-1].endswith((":", "NOTFOUND.")) and not line.lstrip().startswith("Call Stack")
    return announced or line.startswith(margin + " ")


def _cleaned(lines):
    # type: (Iterable[str]) -> Iterator[str]
    for raw in lines:
        for line in split_lines(raw):
            if "\x1b" in line:
                line = _COLOUR.sub("", line)
            stamp = _TIMESTAMP.match(line)
            line = line[stamp.end() :] if stamp else line
            # Ansible prints a failed task's output as one line of JSON.
            for part in split_lines(line.replace("\\n", "\n")) if line.startswith("fatal: [") else (line,):
                yield part


def _without_quotations(lines):
    # type: (Iterable[str]) -> Iterator[str]
    """Each line is held back by one, because only the caret below it shows that it was source."""
    held = ""
    in_command = False
    for line in lines:
        head = line[:_WINDOW]
        if in_command or head.startswith(("  (cd ", "(cd ")):
            in_command = line.endswith("\\")
        elif _NUMBERED_SOURCE.match(head):
            continue
        elif _CARET.match(head):
            held = held if _DIAGNOSTIC.match(held[:_WINDOW]) else ""
        else:
            is_indented = head[:1].isspace() and not held[:1].isspace()
            is_source = is_indented and _DIAGNOSTIC.match(held[:_WINDOW]) and not _DIAGNOSTIC.match(head)
            if held:
                yield held
            held = "" if is_source else line
    if held:
        yield held
