"""What a builder and its helper both know: how each proves itself, and which compiles can travel.

The helper opens every connection with a challenge. An answer that ends in "-" is followed by one of distcc's compiles.
Any other ends in a challenge of the builder's: the helper answers that, and then says each second how many it can take.
"""

from __future__ import absolute_import, division, print_function

import binascii
import hashlib
import os
import re
import threading

from ansible.module_utils.common.text.converters import to_bytes, to_native

from .. import programs
from ..files import expand

MYPY = False
if MYPY:
    import socket  # noqa: F401
    from typing import Any, Callable, Dict, List  # noqa: F401

FOR_A_COMPILE, MORE, GOODBYE = "-", "more", "goodbye"
_COMPILER = re.compile(r"(\w+-linux-gnu\w*-)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?$")
_SOURCE = re.compile(r"[^-].*\.(c|cc|cpp|cxx|c\+\+|C)$")
# These read or write further files, or ask the CPU. distcc would run some of them here, without a turn.
_STAYS = re.compile(
    r"@|-$|-m\w+=native|-(x|B|S$|E$|dr|specs|wrapper|save-temps|Wa,|Xclang|Xassembler|gsplit|-coverage)"
    r"|-f(lto|plugin|profile|auto-profile|test-cov|dump|stack-usage|module|repo|syntax|sanitize-|time-|callgraph|opt-)"
)
_LONGEST_LINE = 1 << 14


def challenge():
    # type: () -> str
    return str(to_native(binascii.hexlify(os.urandom(16))))


def proof(role, asked, token):
    # type: (str, str, str) -> str
    return hashlib.sha256(to_bytes(" ".join([role, asked, token]))).hexdigest()


def read_line(connection):
    # type: (socket.socket) -> str
    """A byte at a time, since what follows may be distcc's. Empty at the end."""
    line = b""
    while not line.endswith(b"\n") and len(line) < _LONGEST_LINE:
        byte = connection.recv(1)
        if not byte:
            return ""
        line += byte
    return str(to_native(line, errors="surrogate_or_replace")).strip()


def compilers():
    # type: () -> Dict[str, str]
    """The version of each of the system's, by name."""
    paths = [path for path in expand("/usr/bin", "*") if _COMPILER.match(os.path.basename(path))]
    distinct = set(map(os.path.realpath, paths))
    said = {real: programs.attempt([real, "-dumpfullversion", "-dumpversion"]) for real in distinct}
    return {os.path.basename(path): said[os.path.realpath(path)].output.strip() for path in paths}


def compiler_to_send(argv):
    # type: (List[str]) -> str
    """The name of the system's compiler, where this is a plain compile of one C or C++ file. Otherwise ""."""
    words = argv[1:] if argv[0].endswith("ccache") else argv
    folder, name = os.path.split("".join(words[:1]))
    is_the_systems = folder in ("", "/bin", "/usr/bin") or folder.endswith("/bin/compilers")
    is_plain = "-c" in words and len(list(filter(_SOURCE.match, words[1:]))) == 1 and not any(map(_STAYS.match, words))
    return name if is_the_systems and is_plain and _COMPILER.match(name) else ""


def in_the_background(work, *arguments):
    # type: (Callable[..., None], *Any) -> None
    def until_the_connection_ends():
        # type: () -> None
        try:
            work(*arguments)
        except EnvironmentError:
            pass

    thread = threading.Thread(target=until_the_connection_ends)
    thread.daemon = True
    thread.start()
