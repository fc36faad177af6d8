"""Refuses a project that looks for something which the board has and its copy lacks.

Most projects would go on without it, and give another result than the board's under the same key. The copy knows
such things only by hashes of their names.
"""

from __future__ import absolute_import, division, print_function

import hashlib
import os
import re

from ..errors import FleetError
from ..files import read_text
from ..paths import raw

MYPY = False
if MYPY:
    from typing import Iterable, Iterator, Tuple  # noqa: F401

    from ..jobs.job import Job, Step  # noqa: F401

RECORD = "/.edgebuild/left-out"
_PATH, _PROGRAM, _PACKAGE, _FILE, _HEADER = "the path", "the program", "the CMake package", "the file", "the header"
_BUILD_FILE = re.compile(r"(CMakeLists\.txt|(GNU)?[Mm]akefile.*|configure(\.py)?|setup\.py|BUILD|WORKSPACE)$")
_BUILD_SUFFIXES = (".cmake", ".mk", ".bzl", ".bazel", "meson.build")
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".h", ".hpp", ".cuh")
_NAME = r"[\w.+-]+"
# Any other path may be where the result is to go, or what it reads when it runs.
_ASKS_FOR_A_PATH = (
    r"""(?:-[IL]|-isystem |-[defrx] |wildcard |EXISTS |IS_DIRECTORY |PATHS |HINTS |(?:exists|isdir|isfile)\()"""
    r"""\s*["']?(/(?:opt|usr)(?:/%s)+)""" % _NAME
)
_MOST_NAMED = 8


def record_of(paths):
    # type: (Iterable[str]) -> str
    """For the files and folders that stay on the board."""
    return "".join(sorted({_hash(kind, name) + "\n" for path in paths for kind, name in _found_as(path)}))


def refuse_missed(job, step):
    # type: (Job, Step) -> bool
    left_out = set((read_text(RECORD) or "").split())
    missed = {}
    for folder, dummy, names in os.walk(step["tree"]) if left_out else []:
        for path in (os.path.join(folder, name) for name in sorted(names)):
            for kind, name in sought_in(path):
                if _hash(kind, name) in left_out and name not in step["unneeded"]:
                    missed[kind, name] = "%s %s (in %s)" % (kind, name, os.path.relpath(path, step["tree"]))
    cause = "The project looks for %s. The board has that, but its copy does not, so the result could differ."
    cause %= ", ".join(sorted(missed.values())[:_MOST_NAMED])
    remedy = "Add its path to build_on_paths. If the result does not depend on it, name it in build_on_without."
    if missed and not step["is_shipped"]:
        raise FleetError(cause, remedy)
    if missed:
        # These projects mention hundreds of things, and their recipes' flags say which of them are used.
        job.warn("%s %s" % (cause, remedy))
    return False


def sought_in(path):
    # type: (str) -> Iterator[Tuple[str, str]]
    is_for_the_build = _BUILD_FILE.match(os.path.basename(path)) or path.endswith(_BUILD_SUFFIXES)
    if not ((is_for_the_build or path.endswith(_SOURCE_SUFFIXES)) and os.path.isfile(raw(path))):
        return
    text = read_text(raw(path)) or ""
    for name in re.findall(r'__has_include\s*\(\s*[<"](?:[^>"]*/)?(%s)' % _NAME, text):
        yield _HEADER, name
    text = re.sub(r"(?m)(^|\s)#.*", "", text) if is_for_the_build else ""
    for kind, arguments in re.findall(r"(?i)\bfind_(package|program|file|path)\s*\(([^)]*)", text):
        words = [word.rpartition("/")[2] for word in re.findall(r"[\w./+-]+", arguments)]
        if kind.lower() == "package":
            yield _PACKAGE, "".join(words[:1])
        for word in words[1:] if kind.lower() != "package" else []:
            yield _PROGRAM if kind.lower() == "program" else _FILE, word
    for name in re.findall(r"""(?:\$\(shell |\bwhich[ ("']+|\bcommand -v |`)\s*(%s)""" % _NAME, text):
        yield _PROGRAM, name
    for name in re.findall(r"(?<![\w.+-])[\w.+-]+-config\b(?![.-])", text):
        yield _PROGRAM, name
    for found in re.findall(_ASKS_FOR_A_PATH, text):
        while found.count("/") > 1:
            yield _PATH, found
            found = os.path.dirname(found)


def _found_as(path):
    # type: (str) -> Iterator[Tuple[str, str]]
    folder, name = os.path.split(path)
    yield _PATH, path
    if folder.endswith("bin"):
        yield _PROGRAM, name
    elif re.match(r"/usr/(include|local/(?!lib/python))", path):
        yield _FILE, name
    if "/include/" in path:
        yield _HEADER, name
    for package in re.findall(r"^(.+?)(?:Config|-config)\.cmake$", name):
        # In /opt, CMake looks only into the folders whose names start with the package's.
        if path.lower().startswith(("/usr/", "/opt/" + package.lower())):
            yield _PACKAGE, package


def _hash(kind, name):
    # type: (str, str) -> str
    return hashlib.sha256(raw("%s %s" % (kind, name.lower() if kind == _PACKAGE else name))).hexdigest()[:16]
