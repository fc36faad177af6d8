"""Whether a wheel's tags and extension modules suit an interpreter and a host. Pure."""

from __future__ import absolute_import, division, print_function

import re

from ..versions import version_tuple

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional  # noqa: F401

_OLD_MANYLINUX = {"manylinux1": "manylinux_2_5", "manylinux2010": "manylinux_2_12", "manylinux2014": "manylinux_2_17"}


def tags_in_name(name):
    # type: (str) -> List[str]
    match = re.match(r"[^-]+-[^-]+(?:-\d[^-]*)?-([^-]+-[^-]+-[^-]+)\.whl$", name)
    return [match.group(1)] if match else []


def tag_problems(name, tags, python, architecture, glibc):
    # type: (str, List[str], Dict[str, Any], str, Optional[str]) -> Iterator[str]
    triples = [[part.split(".") for part in tag.split("-")] for tag in tags if tag.count("-") == 2]
    pairs = sorted({(one, abi) for pythons, abis, dummy in triples for one in pythons for abi in abis})
    platforms = sorted({platform for dummy, dummy, listed in triples for platform in listed})
    if pairs and not any(_suits_python(one, abi, python) for one, abi in pairs):
        yield "%s is for Python %s; %s" % (name, ", ".join("-".join(pair) for pair in pairs), _describe(python))
    if platforms and not any(_suits_host(platform, architecture, glibc) for platform in platforms):
        libc = "glibc " + glibc if glibc else "no glibc"
        yield "%s is tagged for %s; this host is %s with %s." % (name, ", ".join(platforms), architecture, libc)


def extension_problems(names, python):
    # type: (List[str], Dict[str, Any]) -> Iterator[str]
    """An interpreter imports only the modules that carry its own ABI in their name, or none."""
    matches = [re.search(r"\.cpython-(\d+[a-z]*)[-.]", name) for name in names]
    abis = sorted({"cp" + match.group(1) for match in matches if match})
    if abis and python["abi"] not in abis:
        yield "The extension modules are for Python %s; %s" % (", ".join(abis), _describe(python))


def _describe(python):
    # type: (Dict[str, Any]) -> str
    return "%s is %s." % (python["path"], python["abi"])


def _suits_python(tag, abi, python):
    # type: (str, str, Dict[str, Any]) -> bool
    major, minor = python["version"]
    match = re.match(r"(py|cp)(\d)(\d*)$", tag)
    if not match or int(match.group(2)) != major or abi not in ("none", "abi3", python["abi"]):
        return False
    oldest = int(match.group(3) or minor)
    return bool(oldest <= minor if match.group(1) == "py" or abi == "abi3" else oldest == minor)


def _suits_host(platform, architecture, glibc):
    # type: (str, str, Optional[str]) -> bool
    family, separator, rest = platform.partition("_")
    match = re.match(r"(many|musl)?linux(_\d+_\d+)?_(\w+)$", _OLD_MANYLINUX.get(family, family) + separator + rest)
    if not match:
        return platform == "any"
    libc, oldest, machine = match.groups()
    # ELF does not tell one 32-bit ARM from another.
    if machine != architecture and not (machine.startswith("armv") and architecture.startswith("armv")):
        return False
    if libc == "many":
        return glibc is not None and version_tuple((oldest or "")[1:].replace("_", ".")) <= version_tuple(glibc)
    return not (libc and glibc)
