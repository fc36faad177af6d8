"""Whether a result's programs and wheels would load the libraries that the result brings, by the loader's own rules."""

from __future__ import absolute_import, division, print_function

import os
import posixpath
import re
from collections import namedtuple

from .. import elf
from ..artifacts.usage import is_program
from ..errors import FleetError
from ..paths import is_within, raw, real
from .libraries import with_origin

MYPY = False
if MYPY:
    from typing import Dict, Iterator, List, Tuple  # noqa: F401

    from ..artifacts.layout import Layout  # noqa: F401
    from .contents import Contents  # noqa: F401

# `needed` is the name by which it asks for the library at `place`.
Miss = namedtuple("Miss", "program needed place")

_PROGRAM = re.compile(r"(s?bin/|libexec/(.*/)?)?[^/]+$")
_LIBRARY = re.compile(r"((lib|lib64|s?bin)/)?[^/]+\.so(\.[^/]*)?$")
_SITE_PACKAGES = "venv/lib/python/site-packages"
_CURES = {
    "bazel": "Add '--linkopt=-Wl,-rpath,%s' and --linkopt=-Wl,--disable-new-dtags to the recipe's flags.",
    "cmake": "Add '-DCMAKE_INSTALL_RPATH=%s' to the recipe's flags.",
    "make": "If the Makefile gives an -rpath, add '%s' to it. Otherwise give that as LD_RUN_PATH in `environment`.",
    "pip": "Have the project link with the search path '%s', as by setuptools' runtime_library_dirs.",
}


def misses(prefix, tree, search_path):
    # type: (str, Layout, List[str]) -> List[Miss]
    """`search_path` is LD_LIBRARY_PATH. A library that is found outside the prefix, as in a build's tree, is missed."""
    shipped = _libraries_in(tree)
    programs = sorted(place for place in tree["files"] if shipped and _PROGRAM.match(place) and is_program(place, tree))
    folders = [os.path.join(prefix, folder) for folder in search_path]
    return [miss for program in programs for miss in _misses_of(prefix, program, shipped, folders)]


def wheel_misses(wheel, tree, search_path):
    # type: (Contents, Layout, List[str]) -> List[Miss]
    """The wheel is not unpacked yet, so paths are compared as text. A library that one module loads serves all."""
    shipped, missed = _libraries_in(tree), []
    for name in sorted(set(shipped).difference(wheel.names)):
        users = {posixpath.join(_SITE_PACKAGES, one.name): one for one in wheel.binaries if name in one.needed}
        folders = [
            with_origin(folder, posixpath.dirname(place)) for place in users for folder in users[place].search_path
        ]
        if users and shipped[name] not in [posixpath.normpath(one + "/" + name) for one in folders + search_path]:
            missed.append(Miss(min(users), name, shipped[name]))
    return missed


def complaint(found, engine):
    # type: (List[Miss], str) -> Tuple[List[str], str]
    """The problems, and their remedy."""
    problems = ["%s needs %s, and would not find it at %s." % miss for miss in found]
    if any("/" in miss.needed for miss in found):
        return problems, "Link that library with -L and -l, or give it a soname, so that no path to it is recorded."
    ways = {
        posixpath.relpath("/" + posixpath.dirname(one.place), "/" + posixpath.dirname(one.program)) for one in found
    }
    return problems, _CURES.get(engine, _CURES["make"]) % ":".join("$ORIGIN/" + way for way in sorted(ways))


def _libraries_in(tree):
    # type: (Layout) -> Dict[str, str]
    places = sorted(list(tree["files"]) + list(tree["links"]))
    return {posixpath.basename(place): place for place in places if _LIBRARY.match(place)}


def _misses_of(prefix, program, shipped, folders):
    # type: (str, str, Dict[str, str], List[str]) -> Iterator[Miss]
    waiting, seen = [(os.path.join(prefix, program), [])], set()  # type: Tuple[List[Tuple[str, List[str]]], set[str]]
    while waiting:
        path, inherited = waiting.pop(0)
        needed, rpath, runpath = _wishes(path)
        # An RPATH also serves the libraries that this one loads. A RUNPATH does not, and turns every RPATH off.
        inherited = inherited if runpath else rpath + inherited
        search = folders + runpath if runpath else inherited + folders
        for name in [name for name in needed if posixpath.basename(name) in shipped and name not in seen]:
            seen.add(name)
            paths = [os.path.join(folder, name) for folder in ([""] if "/" in name else search)]
            found = next((one for one in paths if os.path.isabs(one) and os.path.isfile(raw(one))), "")
            place = shipped[posixpath.basename(name)]
            if (
                found
                and real(found) == real(os.path.join(prefix, place))
                or is_within(real(found or "/"), real(prefix))
            ):
                waiting.append((found, inherited))
            else:
                yield Miss(program, name, place)


def _wishes(path):
    # type: (str) -> Tuple[List[str], List[str], List[str]]
    """The libraries that it needs, its RPATH and its RUNPATH."""
    try:
        with open(raw(path), "rb") as stream:
            parsed = elf.Elf(stream, path)
            texts = [parsed.dynamic_texts(tag) for tag in (elf.NEEDED, elf.RPATH, elf.RUNPATH)]
    except (FleetError, EnvironmentError):  # Such as a script.
        return [], [], []
    here = os.path.dirname(path)
    needed, rpath, runpath = ([with_origin(part, here) for text in some for part in text.split(":")] for some in texts)
    return needed, rpath, runpath
