"""The recipe key `speech`: the tree whose native_client is built inside the recipe's TensorFlow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.module_utils.parsing.convert_bool import BOOLEANS_FALSE, BOOLEANS_TRUE

from ...module_utils.errors import FleetError
from .. import values
from ..downloads.sources import parse_source
from .fixup_schema import read_fixups

DEFAULTS: dict[str, Any] = {
    "source": None,
    "fixups": [],
    "describe": "",
    "tensorflow_describe": "",
    "library": "",
    "exports": [],
    "client": "",
    "bindings": "",
    "decoder": "",
    "decoder_flags": [],
    "gpu_project": "",
    "swig": "",
    "make_variables": {},
    "model": "",
    "alphabet": "",
}


def _decoder(value: object, name: str) -> str:
    """`false` leaves it out of the build."""
    word = str(value).strip().lower()
    if word in BOOLEANS_TRUE:
        raise FleetError(
            f"{name}: '{value}' names no decoder.", "Give its folder or its Bazel target, or leave it unset."
        )
    return "" if word in BOOLEANS_FALSE else values.text(value, name)


READERS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(DEFAULTS, values.text),
    # Its submodule is the fork, which is the recipe's own source.
    "source": lambda value, name: {**parse_source(value, name).as_options(), "submodules": False},
    "fixups": read_fixups,
    "exports": values.words,
    "decoder": _decoder,
    "decoder_flags": values.words,
    "make_variables": values.variables,
}


def read_speech(value: object, name: str) -> dict[str, Any]:
    """Only the keys that were given, so that they can be merged with those of a base recipe."""
    given = values.mapping(value, name, READERS)
    return {key: READERS[key](item, f"{name}.{key}") for key, item in given.items() if item is not None}
