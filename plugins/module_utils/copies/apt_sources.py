"""The board's apt sources that need no login, for its copy. Pure."""

from __future__ import absolute_import, division, print_function

import re
from collections import namedtuple

MYPY = False
if MYPY:
    from typing import Iterable, Iterator, List  # noqa: F401

Source = namedtuple("Source", "url suite components keyring")

# A login may also be a part of the path, so only the paths of public archives and their mirrors pass.
_PUBLIC = re.compile(
    r"https?://[\w.:-]+(/(pub|linux|Linux|mirrors?|archive|dists?|repository))*"
    r"(/(debian(-security|-archive)?|ubuntu(-ports)?|raspbian|jetson/\w+|compute/cuda/repos/\w+/\w+"
    r"|ubuntu-toolchain-r/\w+/ubuntu|deadsnakes/ppa/ubuntu))?/?$"
)


def public_sources(texts):
    # type: (Iterable[str]) -> List[Source]
    """From files in either of apt's formats."""
    found = []  # type: List[Source]
    for text in (re.sub(r"(?m)#.*$", "", text) for text in texts):
        found += [one for one in list(_lines(text)) + list(_paragraphs(text)) if _PUBLIC.match(one.url)]
    return sorted(set(found), key=found.index)


def as_list(sources):
    # type: (Iterable[Source]) -> str
    lines = [["deb", one.keyring and "[signed-by=%s]" % one.keyring] + list(one[:3]) for one in sources]
    return "".join(" ".join(filter(None, words)) + "\n" for words in lines)


def for_x86(text):
    # type: (str) -> str
    """The same distribution's list for x86-64, which Ubuntu keeps on another server."""
    text = re.sub(r"://([\w-]+\.)?ports\.ubuntu\.com\S*", "://archive.ubuntu.com/ubuntu", text)
    return "".join(line for line in text.replace("/ubuntu-ports", "/ubuntu").splitlines(True) if "/jetson/" not in line)


def _lines(text):
    # type: (str) -> Iterator[Source]
    for options, url, suite, components in re.findall(r"(?m)^\s*deb\s+(\[.*?\]\s*)?(\S+)[ \t]+(\S+)(.*)$", text):
        yield Source(url, suite, " ".join(components.split()), "".join(re.findall(r"signed-by=(/[^\s\],]+)", options)))


def _paragraphs(text):
    # type: (str) -> Iterator[Source]
    for paragraph in re.split(r"\n[ \t]*\n(?=\s*\w)", text):
        fields = {name.lower(): value.split() for name, value in re.findall(r"(?m)^([\w-]+):(.*)$", paragraph)}
        keyring = "".join(word for word in fields.get("signed-by", [])[:1] if word.startswith("/"))
        if "deb" in fields.get("types", []) and fields.get("enabled") != ["no"]:
            for url in fields.get("uris", []):
                for suite in fields.get("suites", []):
                    yield Source(url, suite, " ".join(fields.get("components", [])), keyring)
