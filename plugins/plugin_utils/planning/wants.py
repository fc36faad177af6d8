"""The programs and Python modules that a command names. Pure."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

_SHELLS = ("sh", "bash", "dash")
_PYTHON = re.compile(r"python[\d.]*")
_PLAIN = re.compile(r"[\w./+-]+")
_QUOTED_OPERATOR = re.compile(r"""['"][;&|]+['"]|\\[;&|]""")
_HARMLESS_BUILTINS = ("cd", "pushd", "echo", "test", "[", "true", "false", ":", "printf", "pwd", "umask", "set")
# After one of these, a name may mean something else, or its command may never run.
_CHANGES_THE_REST = re.compile(
    r"\.|source|export|eval|exec|exit|alias|if|for|while|until|case|function|command|type|trap|read|return"
    r"|[!{]|\w+=.*|pip3?|sudo"
)


@dataclass(frozen=True)
class Want:
    """A `program` or a `script` by name. Or, of a `python`: `wheel` support, or what a `text` or a `path` imports."""

    kind: str
    name: str = ""
    python: str = ""
    text: str = ""
    path: str = ""
    # Whether the step fails without it.
    is_sure: bool = True


def needs_a_shell(argv: list[str]) -> bool:
    """An operator may also be an option's value, or meant for another host's shell."""
    words = [word for before, word in pairwise(argv[:-1]) if not re.fullmatch(r"-\w", before) or word == "&&"]
    has_operator = {"&&", "||", "|", ">", ">>"}.intersection(words) and argv[0] not in ("ssh", "echo", "tr")
    return bool(argv and (has_operator or re.match(r"\w+=", argv[0])))


def wants_of(argv: list[str]) -> list[Want]:
    name, found = posixpath.basename(argv[0]), [Want("program", argv[0])]
    if name in _SHELLS and argv[2:] and re.fullmatch(r"-\w*c", argv[1]):
        return found + wants_of_script(argv[2], stops_at_errors="e" in argv[1])
    if name in _SHELLS and argv[1:] and not argv[1].startswith("-"):
        return [*found, Want("script", argv[1])]
    if not _PYTHON.fullmatch(name) or not argv[1:]:
        return found
    if argv[2:] and argv[1] in ("-m", "-c"):
        is_valid = argv[1] == "-c" or re.fullmatch(r"[A-Za-z_][\w.]*", argv[2])
        return found + [Want("python", python=argv[0], text="import " * (argv[1] == "-m") + argv[2])] * bool(is_valid)
    if argv[1].startswith("-"):
        return found
    found += [Want("script", argv[1]), Want("python", python=argv[0], path=argv[1])]
    return found + [Want("wheel", python=argv[0])] * ("bdist_wheel" in argv)


def wants_of_script(text: str, stops_at_errors: bool) -> list[Want]:
    """As far as it is a plain list of commands."""
    commands = list(_commands(text))
    joints = {joint for dummy, joint in commands[:-1]}
    is_a_chain = joints <= {"&&"} or (joints == {";"} and stops_at_errors and "set +" not in text)
    found: list[Want] = []
    earlier: list[str] = []
    for words, joint in commands:
        if not _PLAIN.fullmatch(words[0]) or _CHANGES_THE_REST.fullmatch(words[0]) or "install" in words[1:4]:
            break
        own = [] if words[0] in _HARMLESS_BUILTINS or joint in ("||", "&") else wants_of(words)
        for want in own:
            place = want.path or want.name * (want.kind == "script" or "/" in want.name)
            is_made = bool(want.name or place) and any(posixpath.basename(want.name or place) in one for one in earlier)
            is_elsewhere = "cd" in earlier and not (place.startswith("/") or (want.kind == "program" and not place))
            if not (is_made or is_elsewhere or re.search(r"[$*`]", place + want.text)):
                found.append(replace(want, is_sure=is_a_chain and not (place and earlier)))
        earlier += words[1:] + ["cd"] * (words[0] in ("cd", "pushd"))
        if joint not in ("&&", ";", "|"):
            break
    return found


def _commands(text: str) -> Iterator[tuple[list[str], str]]:
    """Each with the operator after it."""
    if _QUOTED_OPERATOR.search(text) or re.search(r"<<|[`#(]|\\\n", re.sub(r"'[^']*'|\"[^\"`$]*\"", "", text)):
        return
    lexer = shlex.shlex(text.strip(), posix=True, punctuation_chars=";&|\n")
    lexer.whitespace_split, lexer.whitespace, lexer.commenters = True, " \t", ""
    try:
        runs = [(is_joint, list(words)) for is_joint, words in groupby(lexer, lambda word: not word.strip(";&|\n"))]
    except ValueError:
        return
    for (is_joint, words), (dummy, joints) in zip(runs, [*runs[1:], (True, [""])], strict=False):
        if not is_joint:
            joint = "".join(joints)
            yield words, joint.strip("\n") or ";" * bool(joint)
