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
#   outputs: the files that it writes, where no build tool sees to it that a half-written one is not kept
#   can_redo: running it again after an eviction is as good as running it once
#   sparing: an argument with which it takes less memory and gives the same code; or ""
Call = namedtuple("Call", "unit outputs can_redo sparing")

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
_PRINTS_ITS_RESULT = re.compile(r"(-E|-M|-MM|-###|--?dryrun|--version|--help|-o-)$")
_STREAM = re.compile(r"-$|/dev/(?!null$)|/proc/")
_WORD = re.compile(r"""(?:\\.|"[^"]*"|'[^']*'|\S)+""")
_QUOTING = re.compile(r"\\(.)|[\"']")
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


def serially(argv):
    # type: (List[str]) -> List[str]
    """For make and Ninja the last -j counts. Any other command stays as it is."""
    end = argv.index("--") if "--" in argv else len(argv)
    return argv[:end] + ["-j1"] + argv[end:] if program_of(argv[0]) in DISPATCHERS else argv


def compile_call(argv, directory, base, scratch, resolve):
    # type: (List[str], str, str, str, Callable[[str], str]) -> Optional[Call]
    """Of a compile or a link in `directory`. Units are named from `base`. Nothing in `scratch` outlasts the run."""
    outputs = _outputs_of(argv[1:]) if program_of(argv[0]) in COMPILERS else None
    if outputs is None or any(map(_STREAM.match, outputs)):
        return None
    paths = [os.path.normpath(os.path.join(directory, output)) for output in outputs if output != os.devnull]
    if not paths:
        unit = anonymous_unit(argv)
    elif is_within(paths[0], scratch):
        # pip and others build in a folder with a new name each time.
        unit, paths = os.path.basename(outputs[0]) if os.path.isabs(outputs[0]) else outputs[0], []
    else:
        unit = os.path.relpath(paths[0], base) if is_within(paths[0], base) else paths[0]
    # What comes from a pipe cannot be read twice.
    can_redo = not any(map(_STREAM.match, argv[1:]))
    return Call(unit, paths, can_redo, sparing_argument(argv, resolve) if can_redo else "")


def with_response_files(argv, read):
    # type: (List[str], Callable[[str], str]) -> List[str]
    """Each @FILE stays, with its words after it."""
    words = []
    for word in argv:
        text = read(word[1:]) if word.startswith("@") and not _STREAM.match(word[1:]) else ""
        words += [word] + words_of(text)
    return words


def words_of(text):
    # type: (str) -> List[str]
    """As a shell would part them. shlex takes minutes over a large build's commands."""
    words = _WORD.findall(text) if _QUOTING.search(text) else text.split()
    return [_QUOTING.sub(lambda match: match.group(1) or "", word) for word in words]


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


def _outputs_of(words):
    # type: (List[str]) -> Optional[List[str]]
    """None where nothing is compiled or linked, and empty where the command does not show into which file."""
    sources = [word for word in words if _SOURCE.match(word)]
    has_input = sources or "-c" in words or any(map(_LINKED.match, words))
    if not has_input or any(map(_PRINTS_ITS_RESULT.match, words)):
        return None
    given = [after for word, after in zip(words, words[1:]) if word in ("-o", "--output", "--output-file")]
    given += [word[2:] for word in words if re.match(r"-o(.*\.\w+|/dev/.*)$", word) and "=" not in word]
    if given or not _MAKES_NO_LINK.intersection(words):
        return given[:1] or ["a.out"]
    return [os.path.splitext(os.path.basename(source))[0] + ".o" for source in sources if "-c" in words]
