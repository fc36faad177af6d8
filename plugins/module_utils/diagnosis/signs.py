"""What a cause of failure is made of, and the wordings that several share. All matching is on lower-case text."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

MYPY = False
if MYPY:
    from typing import List, Sequence, Union  # noqa: F401

ACTION = r" failed|^failed: |was not created"
COMPILERS = r"(?:[\w.]+-){0,4}(?:cc|gcc|[gc]\+\+|clang(?:\+\+)?|gfortran)(?:-[\d.]+)?"
# Anchored, since "error.*" would start anew at each "error" of a long line.
IN_ERROR = r"^(?=.*error).*"
LINKER = r"(?:^|[\s/(-])(?:ld(?:\.\w+)?|gold|lld|collect2|lto1|nvlink)(?:[:\s)]|$)"
MISSING = r"no such file|not found|cannot open|can ?not find|could not find|couldn't find|unable to find|not exist"
# What a configure script compiles to learn about the host may fail.
NO_PROBE = r"^(?!\S*(?:conftest|_configtest)\.c)"


class Sign:
    """A line that shows a cause.

    phrase: whole words that the line contains.
    line: a pattern that the line must also match.
    before: a pattern that the line before must match, which is then evidence too.
    header: a pattern that Bazel's ERROR line or Ninja's FAILED line for the action must match.
    given: the name of a clue that the log must hold somewhere.
    weak: counts only where the log has no other sign.
    in_warning: counts in warnings and notes too, which are otherwise skipped.
    """

    def __init__(self, phrase, line="", header="", given="", weak=False, in_warning=False, before=""):
        # type: (str, str, str, str, bool, bool, str) -> None
        self.phrase = phrase
        self.line = line
        self.before = before
        self.header = header
        self.given = given
        self.weak = weak
        self.in_warning = in_warning


class Kind:
    """A cause.

    explains: the kinds that are only its symptom when they come just before it.
    for_bazel: what the remedy adds where the log is Bazel's.
    """

    def __init__(self, name, remedy, signs, memory=False, explains=(), for_bazel=""):
        # type: (str, str, Sequence[Union[str, Sign, List[Sign]]], bool, Sequence[str], str) -> None
        self.name = name
        self.remedy = remedy
        self.signs = []  # type: List[Sign]
        for entry in signs:
            self.signs += entry if isinstance(entry, list) else [entry if isinstance(entry, Sign) else Sign(entry)]
        self.memory = memory
        self.explains = explains
        self.for_bazel = for_bazel


def header_missing(name):
    # type: (str) -> List[Sign]
    """As gcc, clang and nvcc say it. Here and below, `name` is a pattern."""
    return [
        Sign("no such file", line=NO_PROBE + r".*fatal error: %s: no such file" % name),
        Sign("file not found", line=NO_PROBE + r".*error: '%s' file not found" % name),
        Sign("cannot open source file", line=r'source file "%s"' % name),
    ]


def cmake_misses(name):
    # type: (str) -> List[Sign]
    """A package, library or file whose name starts so."""
    return [
        Sign("could not find", line=r'^cmake error.*could not find (?:a package [a-z ]+ by ")?' + name),
        Sign("set to notfound", line=r"cmake files: " + name),
        Sign("not found", line=r"^cmake error.*\b(?=%s)\S+ (?:\w+ )?not found" % name),
    ]


def not_run(name):
    # type: (str) -> List[Sign]
    """A program that is not there. Makefiles try some and go on, so it counts fully only where an action fails."""
    by_shell = r"^(?:g?make(?:\[\d+\])?|\S*sh|\S+: line \d+|\S+: \d+|\S*env): \W?(?:\S*/)?%s\W?: " % name
    by_shell += r"(?:(?:command )?not found|no such file or directory)$"
    by_python = r"(?:unable to execute|error: command) '(?:\S*/)?%s'(?: failed)?: no such file" % name
    by_subprocess = r"\[errno 2\] no such file or directory: '(?:\S*/bin/|(?![^']*\.))%s'" % name
    return [
        Sign("error 127", before=by_shell),
        Sign("not found", line=by_shell, header=ACTION),
        Sign("not found", line=by_shell, weak=True),
        Sign("no such file", line=by_python),
        Sign("no such file", line="%s|%s" % (by_shell, by_subprocess), weak=True),
    ]
