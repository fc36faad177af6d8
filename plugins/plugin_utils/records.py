"""Frozen records, and their way through Ansible's variables, which hold only plain data."""

from __future__ import annotations

import dataclasses
import json
from functools import cache
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from ..module_utils.errors import FleetError

T = TypeVar("T")
# JSON whose shape is a module's business: its options, or its result.
Data = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Problem:
    """Code branches on the kind, never on the wording."""

    cause: str
    remedy: str = ""
    kind: str = "unknown"
    evidence: tuple[str, ...] = ()
    log: str = ""

    @classmethod
    def of(cls, error: FleetError) -> Problem:
        return cls(error.cause, error.remedy)


def to_data(record: Any) -> Any:
    return json.loads(json.dumps(record, default=vars))


def from_data(kind: type[T], data: Any) -> T:
    return _convert(kind, json.loads(json.dumps(data)))


def _convert(kind: Any, value: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin is UnionType:
        return _convert(parts[0], value)
    if origin in (tuple, list):
        return origin(_convert(parts[0], item) for item in value)
    if origin is dict:
        return {key: _convert(parts[1], item) for key, item in value.items()}
    if hasattr(kind, "__dataclass_fields__"):
        return kind(**{name: _convert(_fields(kind)[name], item) for name, item in value.items()})
    return value


@cache
def _fields(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind)
