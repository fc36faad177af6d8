"""Variables whose value is not what was typed, because of how Ansible reads INI and YAML. Pure.

A value such as 493 does not show that it was typed as 0755, so this reads the text again. A slip counts only where the
host really has the misread value. No message quotes a value, which may be a secret.
"""

from __future__ import annotations

import ast
import re
import shlex
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import yaml
from ansible.module_utils.common.yaml import SafeLoader
from ansible.parsing.splitter import split_args
from yaml.constructor import SafeConstructor

from ..values import is_switch
from .variable_files import Syntax, Text

_QUANTITY = re.compile(r"_(size|limit|heap|needed|memory|disk|timeout|seconds|port|batch|capability)$")
# Where a yes or no would be turned back into other text. Elsewhere it is meant, or its reader refuses it.
_TEXT = re.compile(
    r"_(dir|user|name|recipe|password)$|_(environment|make_variables)\.|\.(name|files|into|find|replace|content)$"
)
_CONVERTED = tuple(f"tag:yaml.org,2002:{kind}" for kind in ("int", "float", "bool", "timestamp"))
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_ANY_VALUE = object()


class _Slip(NamedTuple):
    line: int
    # The variable's name, and then the keys inside its value.
    keys: tuple[str, ...]
    read: object
    complaint: str


def misreadings(variables: Mapping[str, Any], texts: Iterable[Text]) -> list[str]:
    """`variables` has one host's values, not yet templated."""
    readers: dict[Syntax, Callable[[str], Iterable[_Slip]]] = {
        "ini": _in_ini,
        "yaml": lambda content: _in_yaml(content, variables),
        "words": lambda content: _in_words(1, split_args(content), """'NAME="a b"'"""),
    }
    return [
        f"{text.place}, line {slip.line}: {'.'.join(slip.keys)} {slip.complaint}"
        for text in texts
        for slip in readers[text.syntax](text.content)
        if _holds(variables, slip.keys, slip.read)
    ]


def _holds(value: object, keys: tuple[str, ...], read: object) -> bool:
    if not keys and read is _ANY_VALUE:
        return True
    if isinstance(value, list | tuple):
        return any(_holds(item, keys, read) for item in value)
    if isinstance(value, Mapping):
        return bool(keys) and keys[0] in value and _holds(value[keys[0]], keys[1:], read)
    return not keys and str(value) == str(read)


def _repeats(settings: Iterable[tuple[int, tuple[str, ...], object]]) -> Iterator[_Slip]:
    """Each setting has its line, its keys and what was typed."""
    first: dict[tuple[str, ...], tuple[int, object]] = {}
    for line, keys, typed in settings:
        earlier_line, earlier = first.setdefault(keys, (line, typed))
        if earlier != typed:
            complaint = f"is set twice, and the value on line {earlier_line} is dropped. Join the two, or delete one."
            yield _Slip(line, keys, _ANY_VALUE, complaint)


def _converted(line: int, keys: tuple[str, ...], typed: str, read: object, remedy: str) -> Iterator[_Slip]:
    if isinstance(read, bool):
        if _TEXT.search(".".join(keys)) and not is_switch(keys):
            yield _Slip(line, keys, read, f"is text, but Ansible reads it as yes or no. {remedy}")
    elif str(read) != typed and not (_QUANTITY.search(keys[0]) and _is_same_number(typed, read)):
        kind = "number" if isinstance(read, int | float | complex) else "date"
        yield _Slip(line, keys, read, f"loses its spelling, since Ansible reads it as a {kind}. {remedy}")


def _is_same_number(typed: str, read: object) -> bool:
    with suppress(ValueError):
        return float(typed) == read
    return False


def _in_yaml(content: str, names: Iterable[str]) -> list[_Slip]:
    # What is no YAML is for another of Ansible's readers.
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        # libyaml takes no subclass of str, which ansible-core's own texts are.
        return list(_in_node(yaml.compose(content.encode(), SafeLoader), (), set(names)))
    return []


def _in_node(node: yaml.Node | None, keys: tuple[str, ...], names: set[str]) -> Iterator[_Slip]:
    if isinstance(node, yaml.MappingNode):
        settings = []
        for key, value in node.value:
            is_ours = key.value != "<<" and (keys or str(key.value) in names)
            inner = (*keys, str(key.value)) if is_ours else keys
            if is_ours:
                settings.append((key.start_mark.line + 1, inner, repr(value)))
            yield from _in_node(value, inner, names)
        yield from _repeats(settings)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _in_node(item, keys, names)
    elif node and keys and node.tag in _CONVERTED:
        read = SafeConstructor().construct_object(node)
        yield from _converted(node.start_mark.line + 1, keys, node.value, read, "Put it in quotes.")
    elif node and keys and keys[-1].endswith("_dir") and node.value == "~":
        yield _Slip(node.start_mark.line + 1, keys, None, "is empty, since YAML reads ~ as nothing. Put it in quotes.")


def _in_ini(content: str) -> Iterator[_Slip]:
    section = ""
    # A group may have several sections.
    of_groups = defaultdict(list)
    for number, line in enumerate(map(str.strip, content.splitlines()), 1):
        if line.startswith("["):
            section = line.partition("]")[0]
        elif "=" not in line or line.startswith(("#", ";")):
            continue
        elif section.endswith(":vars"):
            name, dummy, typed = (part.strip() for part in line.partition("="))
            of_groups[section].append((number, (name,), typed))
            yield from _in_vars_line(number, name, typed)
        else:
            yield from _in_host_line(number, line)
    for settings in of_groups.values():
        yield from _repeats(settings)


def _in_vars_line(number: int, name: str, typed: str) -> Iterator[_Slip]:
    if re.search(r"(^|\s)[#;]|#(\s|$)", _QUOTED.sub("''", typed)):
        remedy = "Move the comment to a line of its own. If it is none, put the whole value in quotes."
        yield _Slip(number, (name,), typed, f"has a comment as part of its value. {remedy}")
    yield from _in_literal(number, name, typed, "Put it in quotes.")


def _in_host_line(number: int, line: str) -> Iterator[_Slip]:
    # Ansible has refused a line with an open quote, but one may stand in its comment.
    with suppress(ValueError):
        words = shlex.split(line, comments=True)
        yield from _in_words(number, words[1:], 'NAME="a b"')
        for name, dummy, typed in (word.partition("=") for word in words[1:]):
            yield from _in_literal(number, name, typed, f"""Put it in two pairs of quotes: {name}="'...'".""")
        if words[1:] and re.search(re.escape(words[-1]) + r"#\S", line):
            name, dummy, cut = words[-1].partition("=")
            yield _Slip(number, (name,), cut, "is cut off at its #. Put it in quotes.")


def _in_words(number: int, words: Sequence[str], example: str) -> Iterator[_Slip]:
    """Settings with spaces between them, as on a host's line and after -e."""
    parts = [word.strip().partition("=") for word in words if word.strip()]
    yield from _repeats((number, (name,), typed) for name, dummy, typed in parts)
    for (name, dummy, typed), (following, equals, dummy) in pairwise(parts):
        if not (equals and following[:1].isidentifier()):
            yield _Slip(
                number, (name,), typed, f"is cut off at a space. Write it like {example.replace('NAME', name)}."
            )


def _in_literal(number: int, name: str, typed: str, remedy: str) -> list[_Slip]:
    """Ansible reads a value in an INI file as Python, where it can."""

    def walk(node: ast.AST, keys: tuple[str, ...]) -> Iterator[_Slip]:
        if isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values, strict=True):
                yield from walk(value, (*keys, str(getattr(key, "value", ""))))
        elif isinstance(node, ast.List | ast.Tuple):
            for item in node.elts:
                yield from walk(item, keys)
        elif isinstance(read := ast.literal_eval(node), int | float | complex):
            yield from _converted(number, keys, ast.get_source_segment(typed, node) or "", read, remedy)

    with suppress(ValueError, SyntaxError, TypeError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(walk(ast.parse(typed, mode="eval").body, (name,)))
    return []
