"""Why some files would not work on a host, with both sides of each mismatch."""

from __future__ import absolute_import, division, print_function

import os
import posixpath
import re

from ..errors import FleetError
from ..exports import unexported
from ..versions import version_tuple
from . import tags
from .libraries import libc_of, with_origin

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterable, Iterator, List  # noqa: F401

    from .contents import Binary, Contents  # noqa: F401
    from .libraries import Loader  # noqa: F401


def misfit(name, problems, remedy):
    # type: (str, List[str], str) -> FleetError
    return FleetError("\n  ".join(["%s would not work on this host:" % name] + problems), remedy, problems=problems)


def outside_needs(files):
    # type: (Iterable[Contents]) -> List[str]
    """The libraries that the files do not bring along."""
    files = list(files)
    needed = {soname for contents in files for binary in contents.binaries for soname in binary.needed}
    return sorted(needed.difference(*[contents.names for contents in files]))


def binary_problems(files, loader, must_have, origin=""):
    # type: (List[Contents], Loader, Callable[[str], bool], str) -> List[str]
    """`origin` is the folder of a library that is judged where it lies."""
    outside, problems = set(outside_needs(files)), {}  # type: set[str], Dict[str, str]
    for binary in (binary for contents in files for binary in contents.binaries):
        for problem in _problems_of(binary, loader, outside, must_have, origin):
            # A wheel has hundreds of binaries with the same problem.
            problems.setdefault(problem, posixpath.basename(binary.name))
    return sorted("%s %s" % (name, problem) for problem, name in problems.items())


def wheel_problems(name, contents, python, loader):
    # type: (str, Contents, Dict[str, Any], Loader) -> List[str]
    architecture = loader.kind.partition(",")[0]
    # pip goes by the name, and the name may lie.
    problems = list(tags.tag_problems(name, contents.tags or [], python, architecture, loader.glibc))
    problems = problems or list(tags.tag_problems(name, tags.tags_in_name(name), python, architecture, loader.glibc))
    return problems + list(tags.extension_problems([binary.name for binary in contents.binaries], python))


def symbol_problems(name, contents, wanted):
    # type: (str, Contents, List[str]) -> List[str]
    missing = unexported(wanted, [symbol for binary in contents.binaries for symbol in binary.exports])
    return ["%s does not export %s." % (name, ", ".join(missing))] if missing else []


def _problems_of(binary, loader, outside, must_have, origin):
    # type: (Binary, Loader, set[str], Callable[[str], bool], str) -> Iterator[str]
    libc = libc_of(binary.needed)
    if binary.kind != loader.kind:
        yield "is for %s; this host is %s." % (binary.kind, loader.kind)
    elif libc and loader.libc and libc != loader.libc:
        yield "is linked to %s; this host has %s." % (libc, loader.libc)
    else:
        folders = [with_origin(path, origin or os.devnull) for path in binary.search_path]
        for soname in sorted(outside.intersection(binary.needed)):
            library = loader.find(soname, folders)
            if library:
                for problem in _version_problems(soname, binary.versions.get(soname, []), library.versions):
                    yield problem
            elif must_have(soname):
                yield "needs %s; this host has %s." % (soname, ", ".join(loader.other_versions(soname)) or "none")


def _version_problems(soname, needed, defined):
    # type: (str, List[str], List[str]) -> Iterator[str]
    # The loader only warns of a library that has no versions at all.
    missing = [version for version in needed if defined and version not in defined]
    for family in sorted({re.sub(r"[\d.]+$", "", version) for version in missing}):
        newest = _newest(defined, family)
        has = "goes up to " + newest if newest else "does not have it"
        yield "needs %s of %s; this host's %s." % (_newest(missing, family), soname, has)


def _newest(versions, family):
    # type: (List[str], str) -> str
    numbered = [version for version in versions if re.match(re.escape(family) + r"[\d.]*$", version)]
    return max(numbered, key=lambda version: version_tuple(version[len(family) :])) if numbered else ""
