"""Values as people type them in an inventory or a recipe. Each reader takes the value and what to call it."""

from __future__ import annotations

import difflib
import operator
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from ansible.module_utils.parsing.convert_bool import boolean

from ..module_utils.errors import FleetError
from ..module_utils.versions import version_text, version_tuple

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_BOUND = re.compile(r"\s*(==|!=|>=|<=|>|<)?\s*(\d+(?:\.\d+)*)(?:\.\*)?\s*")


def text(value: object, name: str) -> str:
    # Before ansible-core 2.19, an inline vault is no str.
    value = str(value) if getattr(value, "__ENCRYPTED__", False) else value
    if isinstance(value, float):
        return version_text(value, name)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise FleetError(f"{name} must be text, not {type(value).__name__}.", "Put it in quotes.")
    return str(value).strip()


def flag(value: object, name: str) -> bool:
    try:
        return bool(boolean(value))
    except TypeError:
        raise FleetError(f"{name}: '{value}' is neither yes nor no.") from None


def count(value: object, name: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", str(value).strip()):
        raise FleetError(f"{name}: '{value}' is not a count.", "Write it like 3.")
    return int(str(value))


def seconds(value: object, name: str, default: int) -> int:
    match = re.fullmatch(r"(\d{1,9}) *(s|m|min|h)?", str(default if value in (None, "") else value).strip())
    if not match:
        raise FleetError(f"{name}: '{value}' is not a time.", "Write it like 90, 90s, 10m or 1h.")
    return int(match[1]) * {"s": 1, "m": 60, "h": 3600}[(match[2] or "s")[0]]


def reconnect_seconds(value: object) -> int:
    return seconds(value, "build_reconnect_timeout", 600)


def words(value: object, name: str) -> list[str]:
    """A list, or one string as a shell would split it."""
    if isinstance(value, list | tuple):
        return [text(item, name) for item in value]
    try:
        return shlex.split(text(value, name))
    except ValueError as error:
        raise FleetError(f"{name} cannot be split into words: {error}.", "Write it as a list.") from None


def items(value: object, name: str) -> list[object]:
    if not isinstance(value, list | tuple):
        raise FleetError(f"{name} must be a list.")
    return list(value)


def variables(value: object, name: str) -> dict[str, str]:
    """Environment variables. TensorFlow's switches are 1 and 0."""
    return {
        str(key): str(int(item)) if isinstance(item, bool) else text(item, f"{name}.{key}")
        for key, item in mapping(value, name).items()
    }


def is_switch(keys: Sequence[str]) -> bool:
    """Whether a yes or no under these keys stands for 1 or 0, and is no text."""
    return len(keys) > 1 and (keys[-1].startswith("TF_") or keys[-2].endswith("configure"))


def mapping(value: object, name: str, known: Iterable[str] | None = None) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise FleetError(f"{name} must be a mapping.", "Write it like {key: value}.")
    for key in value if known is not None else ():
        if key not in (known or ()):
            raise FleetError(f"{name} has the unknown key '{key}'.", did_you_mean(str(key), known or ()))
    return dict(value)


def version_range(value: object, name: str) -> str:
    bounds = text(value, name)
    if not all(_BOUND.fullmatch(bound) for bound in bounds.split(",")):
        raise FleetError(f"{name}: '{bounds}' is not a range of versions.", "Write it like '>=3.6,<3.9'.")
    return bounds


@cache
def in_range(version: str, bounds: str) -> bool:
    """Compares as many parts as a bound has, so 10.2.89 is "==10.2" and "<=10". Bounds it cannot read hold."""
    matches = [match for match in map(_BOUND.fullmatch, bounds.split(",")) if match]
    wanted = [(match[1] or "==", version_tuple(match[2])) for match in matches]
    padded = version_tuple(version) + (0, 0, 0)
    return all(_COMPARISONS[sign](padded[: len(bound)], bound) for sign, bound in wanted)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(sorted(known))}."
