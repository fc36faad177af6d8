"""What the command line of a compiler, a linker, make or Ninja says. Pure."""

from __future__ import absolute_import, division, print_function

import hashlib
import os
import re
from collections import namedtuple

from ..paths import is_within, raw

MYPY = False
if MYPY:
    from typing import Callable, List, Optional  # noqa: F401

# What waits for a turn.
#   output: the file that it writes, where no build tool sees to it that a half-written one is not kept; or ""
#   can_redo: running it again after an eviction is as good as running it once
#   sparing: an argument with which it takes less memory and gives the same code; or ""
Call = namedtuple("Call", "unit output can_redo sparing")

_GCC = ("gcc", "g++", "cc", "c++", "gfortran")
_GNU_LINKERS = ("ld", "ld.bfd", "ld.gold")
COMPILERS = _GCC + _GNU_LINKERS + ("clang", "clang++", "nvcc", "ld.lld", "mold", "ccache")
NINJAS = ("ninja", "ninja-build")
# Each child of these is an action.
DISPATCHERS = NINJAS + ("make", "gmake")
# Run again, these go on where they stopped.
_RESUMING = DISPATCHERS + ("cmake", "meson")

_COLLECT_EARLY = "--param=ggc-min-expand=20"
_SOURCE = re.compile(r"[^-].*\.(c|cc|cpp|cxx|c\+\+|C|cu|m|mm|s|S|sx|i|ii|[fF](\d\d|or)?)$")
_LINKED = re.compile(r"[^-].*\.(o|obj|a|so)$|@")
# These print their result, or read what cannot be read twice.
_NOT_A_COMPILE = re.compile(r"(-|-E|-M|-MM|-###|--?dryrun|--version|--help|-o-|(-o)?/(dev/(?!null$)|proc/).*)$")
_MAKES_NO_LINK = frozenset(["-c", "-S", "-dc", "-ptx", "-cubin", "-fatbin", "--compile", "-fsyntax-only"])


def program_of(path):
    # type: (str) -> str
    """A known program's name without the target before it and the version after it; or the whole name."""
    name = os.path.basename(path)
    stem = "-" + re.sub(r"-[\d.]*$", "", name)
    return next((known for known in COMPILERS + _RESUMING if stem.endswith("-" + known)), name)


def resumes(argv):
    # type: (List[str]) -> bool
    return program_of(argv[0]) in _RESUMING


def keeps_going(argv):
    # type: (List[str]) -> bool
    return program_of(argv[0]) in NINJAS and bool(re.search(r" -[vn]*k(?! ?1\b)", " ".join(argv)))


def jobs_argument(argv, jobs):
    # type: (List[str], int) -> str
    """For a Ninja that has no number of its own. make gets none, since it would hand those jobs to cargo and to LTO."""
    has_its_own = re.search(r" (-[vn]*j|--jobs|-t|-- )", " ".join(argv))
    return "-j%d" % jobs if program_of(argv[0]) in NINJAS and not has_its_own else ""


def compile_call(argv, directory, base, scratch, resolve):
    # type: (List[str], str, str, str, Callable[[str], str]) -> Optional[Call]
    """Of a compile or a link in `directory`. Units are named from `base`. Nothing in `scratch` outlasts the run."""
    output = _output_of(argv)
    if program_of(argv[0]) not in COMPILERS or output is None:
        return None
    path = os.path.normpath(os.path.join(directory, output))
    if not output or path == os.devnull:
        return Call(anonymous_unit(argv), "", True, sparing_argument(argv, resolve))
    if is_within(path, scratch):
        # pip and others build in a folder with a new name each time.
        unit, path = os.path.basename(output) if os.path.isabs(output) else output, ""
    else:
        unit = os.path.relpath(path, base) if is_within(path, base) else path
    return Call(unit, path, True, sparing_argument(argv, resolve))


def anonymous_unit(argv):
    # type: (List[str]) -> str
    """A unit's name is stored and shown, and a command may hold a secret."""
    words = argv[2].split() if argv[1:2] == ["-c"] and argv[0].endswith("sh") and argv[2:] else argv
    if words[:1] == ["cd"] and "&&" in words:
        words = words[words.index("&&") + 1 :]
    name = re.match(r"(?:[^=]*/)?([\w.+-]+)$", "".join(words[:1]))
    return "%s #%s" % (name.group(1) if name else "command", hashlib.sha256(raw("\0".join(argv))).hexdigest()[:6])


def sparing_argument(argv, resolve):
    # type: (List[str], Callable[[str], str]) -> str
    """`resolve` follows links, since cc may be Clang, which has no such setting."""
    compiler = argv[1] if program_of(argv[0]) == "ccache" and argv[1:] else argv[0]
    program = program_of(compiler)
    if program in ("cc", "c++") and "clang" in os.path.basename(resolve(compiler)):
        program = "clang"
    if program in _GNU_LINKERS:
        return "--no-keep-memory"
    if program in _GCC + ("clang", "clang++") and not any(_SOURCE.match(word) or word == "-c" for word in argv[1:]):
        return "-Wl,--no-keep-memory"
    return _COLLECT_EARLY if program in _GCC else "-Xcompiler=" + _COLLECT_EARLY if program == "nvcc" else ""


def _output_of(argv):
    # type: (List[str]) -> Optional[str]
    """None where nothing is compiled or linked into a file, and "" where the command does not show into which."""
    words = argv[1:]
    sources = [word for word in words if _SOURCE.match(word)]
    if any(map(_NOT_A_COMPILE.match, words)):
        return None
    given = [after for word, after in zip(words, words[1:]) if word in ("-o", "--output", "--output-file")]
    given += [word[2:] for word in words if re.match(r"-o.*\.\w+$", word) and "=" not in word]
    if not (sources or "-c" in words or any(map(_LINKED.match, words))):
        return None
    if given:
        return given[0]
    if any(word.startswith("@") for word in words):
        return ""
    if not _MAKES_NO_LINK.intersection(words):
        return "a.out"
    return os.path.splitext(os.path.basename(sources[0]))[0] + ".o" if len(sources) == 1 and "-c" in words else ""
