"""The kinds of value that a recipe has. Each has its reader, and the shape that an editor may expect."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils.artifacts.layout import LABEL
from ...module_utils.errors import FleetError
from ...module_utils.fixups import FIXUP_SPEC
from ...module_utils.sizes import parse_size_mb
from ...module_utils.versions import version_text
from .. import values
from ..downloads.sources import SOURCE_SPEC, parse_source, parse_tree
from ..records import Data
from . import conditions, speech_schema
from .fixup_schema import read_fixups
from .mistakes import each


@dataclass(frozen=True)
class Kind:
    read: Callable[[Any, str], Any]
    # As JSON Schema.
    shape: Data


def mapping_of(keys: Sequence[str], *required: str) -> Data:
    shape = {"type": "object", "properties": {key: {} for key in keys}, "additionalProperties": False}
    return {**shape, "required": list(required)} if required else shape


def list_of(item: Data) -> Data:
    return {"type": "array", "items": item}


def one_of(*choices: str) -> Kind:
    def read(value: object, name: str) -> str:
        if (word := values.text(value, name).lower()) not in choices:
            raise FleetError(f"{name}: '{word}' is unknown.", values.did_you_mean(word, choices))
        return word

    return Kind(read, {"enum": list(choices)})


def _source(value: object, name: str) -> Data:
    return parse_source(value, name).as_options()


def _cuda(value: object, name: str) -> bool | str:
    return "auto" if str(value).strip().lower() == "auto" else values.flag(value, name)


def _loose_version(value: object, name: str) -> str:
    """Unquoted, 8.2 is a float. The parts that a float can lose decide nothing."""
    return version_text(str(value), name)


def _label(value: object, name: str) -> str:
    label = values.text(value, name)
    if not re.fullmatch(LABEL, label) or label == "latest":
        remedy = "Write it like 1.4 or 2027-spring: up to 40 ASCII letters, digits and ._-, and not the word latest."
        raise FleetError(f"{name}: '{label[:80]}' cannot be a version's name.", remedy)
    return label


def _artifact(value: object, name: str) -> dict[str, str]:
    given = values.variables(values.mapping(value, name, ("files", "into")), name)
    if not given.get("files"):
        raise FleetError(f"{name} has no files.", "Write it like {files: libx.so, into: lib}.")
    if given.get("into"):
        _inner_folder(given["into"], f"{name}.into")
    return {"into": "", **given}


def _inner_folder(value: object, name: str) -> str:
    folder = values.text(value, name)
    if folder.startswith("/") or ".." in folder.split("/"):
        raise FleetError(f"{name}: '{folder}' must be a folder inside, with no leading / and no '..'.")
    return folder


def _configure(value: object, name: str) -> dict[str, str] | bool:
    if isinstance(value, Mapping):
        return values.variables(value, name)
    return {} if values.flag(value, name) else False


def _python(value: object, name: str) -> str:
    """Unquoted, a version is a float. Only 3.10 suffers from that."""
    return str(value) if isinstance(value, float) and value != 3.1 else values.text(value, name)


def _capabilities(value: object, name: str) -> str:
    items = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
    matches = [re.fullmatch(r"(\d+\.\d)0*", str(item)) for item in items]
    if not all(matches):
        raise FleetError(f"{name}: '{value}' is not a compute capability.", "Write it like 5.3, or 5.3,6.2.")
    return ",".join(match[1] for match in matches if match)


def _pattern(value: object, name: str) -> str:
    try:
        return re.compile(values.text(value, name)).pattern
    except re.error as error:
        raise FleetError(f"{name} is not a regular expression: {error}.") from None


def _command(value: object, name: str) -> str:
    return shlex.join(values.words(value, name)) if isinstance(value, list | tuple) else values.text(value, name)


_ONE = {"type": ["string", "number", "boolean"]}
_SOME = {"anyOf": [_ONE, list_of(_ONE)]}
_VARIABLES = {"type": "object", "additionalProperties": _ONE}
_SOURCE = mapping_of(list(SOURCE_SPEC))
_FIXUP = {"anyOf": [{"type": "string"}, mapping_of([*FIXUP_SPEC, "repository", "when", "use"])]}

TEXT = Kind(values.text, _ONE)
WORDS = Kind(values.words, _SOME)
FLAG = Kind(values.flag, {"enum": [True, False, "yes", "no", "on", "off", "true", "false", 1, 0]})
VARIABLES = Kind(values.variables, _VARIABLES)
VERSION = Kind(version_text, _ONE)
LOOSE_VERSION = Kind(_loose_version, _ONE)
RANGE = Kind(values.version_range, _ONE)
SIZE = Kind(parse_size_mb, _ONE)
VERSION_LABEL = Kind(_label, _ONE)
FOLDER = Kind(_inner_folder, _ONE)
COMMAND = Kind(_command, _SOME)
PYTHON = Kind(_python, _ONE)
CUDA = Kind(_cuda, {"enum": ["auto", *FLAG.shape["enum"]]})
CAPABILITIES = Kind(_capabilities, _SOME)
CONFIGURE = Kind(_configure, {"anyOf": [FLAG.shape, _VARIABLES]})
CONDITIONS = Kind(conditions.read_conditions, mapping_of(conditions.NAMES))
SOURCE = Kind(_source, _SOURCE)
SOURCES = Kind(lambda value, name: each(_source, value, name), list_of(_SOURCE))
TREE = Kind(parse_tree, {"anyOf": [{"type": "string"}, mapping_of([*SOURCE_SPEC, "ref"])]})
FIXUPS = Kind(read_fixups, list_of(_FIXUP))
PATTERNS = Kind(lambda value, name: each(_pattern, value, name), list_of(_ONE))
ARTIFACTS = Kind(lambda value, name: each(_artifact, value, name), list_of(mapping_of(["files", "into"], "files")))
SPEECH = Kind(speech_schema.read_speech, mapping_of(list(speech_schema.READERS)))
