"""Names for Bazel's actions, taken from their command lines."""

from __future__ import absolute_import, division, print_function

import re

from ...governor.failures import LONGEST_EVIDENCE

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional  # noqa: F401

# Relative paths only: a sandbox's own absolute paths change from run to run.
_OUTPUT = r"(?<![\w/.-])bazel-out/[^\s\0'\";()<>|&]+"


def output_paths(text):
    # type: (str) -> List[str]
    return re.findall(_OUTPUT, text)


def unit_of(command):
    # type: (str) -> str
    """The file that an action writes, as far as its command shows: the -o argument, or else the last output path."""
    paths = re.findall(r"[\s\0]-o[\s\0]+(%s)" % _OUTPUT, command) or output_paths(command)
    return paths[-1] if paths else ""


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
