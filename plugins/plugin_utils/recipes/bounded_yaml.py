"""Reads a user's YAML file as it was typed, within limits that are far above any real recipe."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import yaml
from ansible.module_utils.common.yaml import SafeLoader

from ...module_utils.errors import FleetError
from ..values import is_switch

_LARGEST_FILE = 1 << 20
_DEEPEST = 32
# With every alias written out.
_MOST_VALUES = 100_000
_TAG = "tag:yaml.org,2002:"


def read_yaml(path: Path) -> Any:
    """Every single value is text or None, but for the switches of TensorFlow."""
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise FleetError(f"{path} is larger than a recipe may be (1 MB).")
        content = path.read_bytes()
        _check_shape(content, path)
        loader = SafeLoader(content)
        if document := loader.get_single_node():
            _as_typed(document, path)
        return document and loader.construct_document(document)
    except OSError as error:
        raise FleetError(f"Cannot read {path}: {error.strerror}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise FleetError(f"{path} is not valid YAML: {_where(error)}.", _invisible(content)) from None


def _as_typed(node: yaml.Node, path: Path, keys: tuple[str, ...] = ()) -> None:
    """YAML would make 0755 into 493 and 1.10 into 1.1, and keep only the last of two equal keys."""
    if not node.tag.startswith(_TAG):
        raise FleetError(
            f"{path} has a YAML tag on line {node.start_mark.line + 1}, and a recipe can have none.",
            "Put a value that starts with ! in quotes. A vaulted value belongs in a variable.",
        )
    if isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            is_merge = key.tag == _TAG + "merge"
            if isinstance(key, yaml.ScalarNode) and not is_merge:
                key.tag, line = _TAG + "str", key.start_mark.line + 1
                if key.value in lines:
                    cause = f"{path} has the key '{key.value}' twice, on lines {lines[key.value]} and {line}."
                    raise FleetError(cause, "Join the two, or delete one.")
                lines[key.value] = line
            _as_typed(value, path, keys if is_merge else (*keys, str(key.value)))
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _as_typed(item, path, keys)
    elif node.tag != _TAG + "null" and not (node.tag == _TAG + "bool" and is_switch(keys)):
        node.tag = _TAG + "str"


def _where(error: Exception) -> str:
    """Without the line's text, which may hold a secret."""
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        return " ".join(str(error).split())
    return f"{error.problem}, at line {error.problem_mark.line + 1}, column {error.problem_mark.column + 1}"


def _invisible(content: bytes) -> str:
    for name, pattern in (("a tab in its indentation", rb"(?m)^ *\t"), ("a no-break space", b"\xc2\xa0")):
        if found := re.search(pattern, content):
            return f"Line {len(content[: found.end()].splitlines())} has {name}; use plain spaces."
    return ""


def _check_shape(content: bytes, path: Path) -> None:
    count = 0
    sizes: dict[str | None, int] = {}
    # Each open list's or mapping's anchor, and the count at its start.
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, SafeLoader):
        if isinstance(event, yaml.AliasEvent):
            is_cycle = any(anchor == event.anchor for anchor, dummy in opened)
            count += _MOST_VALUES if is_cycle else sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        count += 1
        if len(opened) > _DEEPEST:
            raise FleetError(f"{path} nests more deeply than a recipe may ({_DEEPEST} levels).")
        if count > _MOST_VALUES:
            raise FleetError(
                f"{path} has more values than a recipe may ({_MOST_VALUES:,}, with its aliases written out)."
            )
