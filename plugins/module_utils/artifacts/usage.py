"""The command that uses an installed result."""

from __future__ import absolute_import, division, print_function

import posixpath
import re

from ..paths import raw
from .layout import own_name, places_of

try:
    from shlex import quote
except ImportError:  # Python 2.7
    from pipes import quote

MYPY = False
if MYPY:
    from typing import Callable, List, Optional  # noqa: F401

    from .layout import Layout  # noqa: F401

_EXAMPLES = ("share/example.c", "share/example.cc")
_LIBRARY = re.compile(r"lib/(lib([^/]+?)\.(so|a)((?:\.\d+)*))$")
_CXX = re.compile(br"(?m)^\s*(namespace\s+\w*[\w:]*\s*\{|template\s*<|class\s+\w|#\s*include\s*<\w+>)")  # fmt: skip


def command(prefix, tree, has_wheel, library_folders, find_program):
    # type: (str, Layout, bool, List[str], Callable[[str], Optional[str]]) -> str
    """Through the link `current`, so that it still holds after the next install. The folders are in the prefix."""
    current = posixpath.join(posixpath.dirname(prefix), "current")
    search_path = [posixpath.normpath(posixpath.join(current, folder)) for folder in library_folders]
    places, libraries = sorted(places_of(tree)), _link_flags(tree)
    headers = [place for place in tree["files"] if place.startswith("include/")]
    programs = [place for place in places if place.rpartition("/")[0] == "bin" and is_program(place, tree)]
    if has_wheel:
        line = quote("%s/%s/bin/python" % (current, own_name("venv", tree)))
    elif programs[1:]:
        line = 'export PATH=%s:"$PATH"' % quote(current + "/bin")
    elif libraries and (headers or not programs):
        example = next((place for place in _EXAMPLES if place in places), "")
        is_cxx = example.endswith(".cc") if example else _needs_cxx(prefix, headers)
        line = _compile(current, example, is_cxx, libraries, find_program)
    elif programs:
        line = quote("%s/%s" % (current, programs[0]))
    else:
        line = "cd " + quote(current)
    return "export LD_LIBRARY_PATH=%s; %s" % (quote(":".join(search_path)), line) if search_path else line


def shared_libraries(tree):
    # type: (Layout) -> List[str]
    """As for -l."""
    found = [_LIBRARY.match(place) for place in sorted(places_of(tree)) if place.startswith("lib/")]
    return [one.group(2) for one in found if one and one.group(1).endswith(".so")]


def is_program(place, tree):
    # type: (str, Layout) -> bool
    """Bazel makes every output executable, libraries too."""
    is_executable = place in tree["files"] and int(tree["modes"].get(place, "0"), 8) & 0o100
    return bool(is_executable) and not re.search(r"\.so(\.|$)", place)


def _link_flags(tree):
    # type: (Layout) -> List[str]
    """One for each library. -lNAME finds no file that has a version in its name."""
    flags = {}
    for one in (_LIBRARY.match(place) for place in sorted(places_of(tree), key=len, reverse=True)):
        if one:
            flags[one.group(2)] = "-l:" + one.group(1) if one.group(4) else "-l" + one.group(2)
    return [flags[name] for name in sorted(flags)]


def _needs_cxx(prefix, headers):
    # type: (str, List[str]) -> bool
    """A C API is often shipped among C++ headers."""
    some_are_cxx = False
    for place in headers:
        with open(raw(posixpath.join(prefix, place)), "rb") as stream:
            text = stream.read()
        if b"__cplusplus" in text and b'extern "C"' in text and not _CXX.search(text):
            return False
        some_are_cxx = some_are_cxx or (b"__cplusplus" not in text and bool(_CXX.search(text)))
    return some_are_cxx


def _compile(current, example, is_cxx, libraries, find_program):
    # type: (str, str, bool, List[str], Callable[[str], Optional[str]]) -> str
    lib = current + "/lib"
    words = ["c++", "-std=c++17"] if is_cxx else ["cc"]
    words += ["%s/%s" % (current, example) if example else "main.cc" if is_cxx else "main.c"]
    words += ["-I%s/include" % current, "-L" + lib]
    words += ["-Xlinker", "-rpath", "-Xlinker", lib] if "," in lib else ["-Wl,-rpath," + lib]
    # A program's search path does not serve what its libraries need, so it loads them all itself.
    words += ["-Wl,--no-as-needed"] * (len(libraries) > 1) + libraries
    line = " ".join(map(quote, words)) + (" && ./a.out" if example else "")
    # A host that only installs was given no compiler.
    if find_program(words[0]) or not find_program("apt-get"):
        return line
    apt = "sudo apt-get" if find_program("sudo") else "apt-get"
    return "%s update; %s install -y g++ && %s" % (apt, apt, line)
