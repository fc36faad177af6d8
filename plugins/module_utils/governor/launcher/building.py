"""Compiles the launcher for one run, and gives the variables that put it in front of a command's compilers."""

from __future__ import absolute_import, division, print_function

import os
import re

from ... import programs
from ...errors import FleetError
from ...files import make_dirs
from ...paths import raw
from . import source

MYPY = False
if MYPY:
    from typing import Dict, Iterable, List  # noqa: F401

_COMPILERS = ("cc", "gcc", "clang")


def build(folder, address, names, heirs):
    # type: (str, str, Iterable[str], Iterable[str]) -> str
    """The hook's path. `heirs` are the programs that get the hook even from a parent that has taken it away."""
    # The system's own first: what a user has put before it may be for another CPU.
    search_path = "/usr/bin:" + os.environ.get("PATH", "")
    compiler = next((path for path in (programs.locate(name, search_path) for name in _COMPILERS) if path), None)
    if not compiler:
        raise FleetError("This host has no C compiler.")
    make_dirs(folder)
    # LD_PRELOAD cannot hold a path with a space or a colon.
    seen_as = "/proc/%d/fd/%d" % (os.getpid(), os.open(folder, os.O_RDONLY)) if re.search(r"[\s:$]", folder) else folder
    hook, launcher = seen_as + "/hook.so", seen_as + "/" + source.NAME
    values = {"NAME": [source.NAME], "FAILED": [source.FAILED], "ADDRESS": [address], "HOOK": [hook]}
    defined = _defines(dict(values, LAUNCHER=[launcher], NAMES=list(names), HEIRS=list(heirs)))
    compiling, variables = [compiler, "-std=gnu99", "-w", "-fno-builtin", "-xc", "-"], {"TMPDIR": folder}
    library = ["-shared", "-fPIC", "-o", hook, "-ldl"]
    for text, flags in ((source.HOOK, library), (source.LAUNCHER, ["-o", launcher])):
        programs.run(compiling + flags, "The launcher does not compile", variables=variables, answer=defined + text)
    # The record of unfinished outputs needs links.
    trial = programs.attempt(["sh", "-c", 'ln -sf "$0" "$0.link" && "$0"', launcher], variables={"LD_PRELOAD": hook})
    if trial.status or trial.errors:
        raise FleetError("The launcher does not run from %s: %s" % (folder, trial.errors.strip()))
    return hook


def with_hook(variables, hook):
    # type: (Dict[str, str], str) -> Dict[str, str]
    return dict(variables, LD_PRELOAD=" ".join([variables.get("LD_PRELOAD", ""), hook]).strip())


def _defines(values):
    # type: (Dict[str, List[str]]) -> str
    def literal(text):
        # type: (str) -> str
        return '"%s"' % "".join("\\%03o" % byte for byte in bytearray(raw(text)))

    return "".join("#define %s %s\n" % (name, ", ".join(map(literal, texts))) for name, texts in values.items())
