"""Names for Bazel's actions, taken from their command lines."""

from __future__ import absolute_import, division, print_function

import re
from itertools import dropwhile

from ...governor.command_lines import COMPILERS, program_of
from ...governor.failures import LONGEST_EVIDENCE

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

# Relative paths only: a sandbox's own absolute paths change from run to run.
_OUTPUT = r"(?<![\w/.-])bazel-out/[^\s\0'\";()<>|&]+"
# These scripts of Bazel's and TensorFlow's stand for gcc, and hand it what they do not know.
_GCC_WRAPPERS = ("crosstool_wrapper_driver_is_not_gcc", "cc_wrapper.sh")


def output_paths(text):
    # type: (str) -> List[str]
    return re.findall(_OUTPUT, text)


def unit_of(command):
    # type: (str) -> str
    """The file that an action writes, as far as its command shows: the -o argument, or else the last output path."""
    paths = re.findall(r"[\s\0]-o[\s\0]+(%s)" % _OUTPUT, command) or output_paths(command)
    return paths[-1] if paths else ""


def compile_in(argv):
    # type: (List[str]) -> List[str]
    """The compiler's or the linker's command that a sandbox or the process wrapper is to run, if it is one."""
    words = argv[argv.index("--") + 1 :] if "sandbox" in argv[0] and "--" in argv else argv[1:]
    command = list(dropwhile(lambda word: re.match(r"-|[\d.]+$", word), words))
    program = program_of(command[0]) if command else ""
    return command if program in COMPILERS else ["gcc"] + command[1:] if program in _GCC_WRAPPERS else []


def target_of(unit):
    # type: (str) -> Optional[str]
    """The label that an object file belongs to. Bazel 4 and 5 leave it out of their error messages."""
    match = re.match(r"bazel-out/[^/]+/bin/(?:external/([^/]+)/)?(?:(.*?)/)??_objs/([^/]+)/", unit)
    if not match:
        return None
    repository, package, name = match.groups()
    return "%s//%s:%s" % ("@" + repository if repository else "", package or "", name)


def naming_target(diagnosis, error):
    # type: (Dict[str, Any], List[str]) -> Dict[str, Any]
    """Add the failed target to the evidence where Bazel's message leaves it out."""
    targets = [target for target in map(target_of, output_paths("\n".join(error))) if target]
    if not targets or any(targets[0] in line[:LONGEST_EVIDENCE] for line in diagnosis["evidence"]):
        return diagnosis
    return dict(diagnosis, evidence=["In target %s:" % targets[0]] + diagnosis["evidence"])
