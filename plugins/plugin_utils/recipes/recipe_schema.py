"""The keys of a recipe, and how one recipe's values go on top of another's."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from ...module_utils.artifacts.layout import LABEL
from ...module_utils.errors import FleetError
from ...module_utils.sizes import parse_size_mb
from ...module_utils.versions import version_text
from .. import values
from ..downloads.sources import parse_source
from ..tools.bazel_choice import METHODS
from . import speech_schema
from .conditions import read_conditions
from .fixup_schema import read_fixups

Recipe = dict[str, Any]
# A variable's value, or None where it is not set.
Variables = Callable[[str], Any]
Reader = Callable[[Any, str], Any]


def _source(value: object, name: str) -> dict[str, Any]:
    return parse_source(value, name).as_options()


def _sources(value: object, name: str) -> list[dict[str, Any]]:
    return [_source(item, f"{name}[{index}]") for index, item in enumerate(values.items(value, name))]


def _cuda(value: object, name: str) -> bool | str:
    return "auto" if str(value).strip().lower() == "auto" else values.flag(value, name)


def _cudnn_version(value: object, name: str) -> str:
    """Unquoted, 8.2 is a float. The parts that a float can lose decide nothing."""
    return version_text(str(value), name)


def _bazel_method(value: object, name: str) -> str:
    if value not in METHODS:
        raise FleetError(f"{name}: '{value}' is not a method.", values.did_you_mean(str(value), METHODS))
    return str(value)


def _label(value: object, name: str) -> str:
    label = values.text(value, name)
    if not re.fullmatch(LABEL, label) or label == "latest":
        remedy = "Write it like 1.4 or 2027-spring: up to 40 ASCII letters, digits and ._-, and not the word latest."
        raise FleetError(f"{name}: '{label[:80]}' cannot be a version's name.", remedy)
    return label


def _variants(value: object, name: str) -> list[dict[str, Any]]:
    variants = []
    for index, item in enumerate(values.items(value, name)):
        where = f"{name}[{index}]"
        given = values.mapping(item, where, {"when", *KEYS} - _NOT_IN_VARIANTS)
        if "when" not in given:
            raise FleetError(f"{where} has no `when`.", "Write it like {when: {cuda: true}, flags: [...]}.")
        when = read_conditions(given.pop("when"), f"{where}.when")
        variants.append({**_read(given, f"{where}."), "when": when})
    return variants


def _artifacts(value: object, name: str) -> list[dict[str, str]]:
    artifacts = []
    for index, item in enumerate(values.items(value, name)):
        given = values.variables(values.mapping(item, f"{name}[{index}]", ("files", "into")), f"{name}[{index}]")
        if not given.get("files"):
            raise FleetError(f"{name}[{index}] has no files.", "Write it like {files: bazel-bin/libx.so, into: lib}.")
        artifacts.append({"into": "", **given})
    return artifacts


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


# Each key's reader and default. The role variable tensorflow_KEY overrides it. The engine fills some defaults in.
SETTINGS: dict[str, tuple[Reader, Any]] = {
    "source": (_source, None),
    "unpack": (values.words, []),
    "fixups": (read_fixups, []),
    "extra_fixups": (read_fixups, []),
    "packages": (values.words, []),
    "compiler": (values.text, ""),
    "python": (_python, ""),
    "python_packages": (values.words, []),
    "python_constraints": (values.words, []),
    "python_downloads": (_sources, []),
    "python_requirements": (values.words, []),
    "virtualenv": (values.flag, True),
    "cuda": (_cuda, False),
    "cudnn_version": (_cudnn_version, ""),
    "cudnn_path": (values.text, ""),
    "compute_capability": (_capabilities, ""),
    "configure": (_configure, None),
    "configure_creates": (values.text, None),
    "keep_answers": (values.flag, False),
    "environment": (values.variables, {}),
    "startup_flags": (values.words, []),
    "flags": (values.words, []),
    "cuda_flags": (values.words, []),
    "extra_flags": (values.words, []),
    "targets": (values.words, []),
    "package_command": (values.words, []),
    "artifacts": (_artifacts, []),
    "smoke_test": (values.text, ""),
}
# What a recipe says about itself.
PROPERTIES: dict[str, tuple[Reader, Any]] = {
    "description": (values.text, ""),
    "version": (_label, ""),
    "engine": (values.text, "bazel"),
    "extends": (values.text, ""),
    "family": (values.text, ""),
    "release": (version_text, ""),
    "requires": (read_conditions, {}),
    "variants": (_variants, []),
    "bazel_version": (version_text, ""),
    "bazel_method": (_bazel_method, "auto"),
    "cuda_version": (lambda value, name: version_text(str(value), name), ""),
    "cuda_toolkit_source": (_source, None),
    "gcc_versions": (values.version_range, ""),
    "python_versions": (values.version_range, ""),
    "generated": (values.words, []),
    "speech": (speech_schema.read_speech, None),
    "disk": (parse_size_mb, 0),
    "memory": (parse_size_mb, 0),
}
KEYS = {**SETTINGS, **PROPERTIES}
_MERGED = ("configure", "environment", "requires", "speech")
_NOT_IN_VARIANTS = {"engine", "extends", "family", "release", "variants", "source", "smoke_test"}


def empty_recipe() -> Recipe:
    """`shipped` will name the shipped recipe that it is or extends."""
    return {**{key: default for key, (dummy, default) in KEYS.items()}, "shipped": ""}


def makes_wheel(recipe: Recipe) -> bool:
    return any(artifact["files"].endswith(".whl") for artifact in recipe["artifacts"])


def overlay(base: Recipe, given: Mapping[str, Any], prefix: str) -> Recipe:
    """Mappings are merged and variants added; any other value replaces the base's. Messages say prefix + key."""
    read = _read(given, prefix)
    # What is given holds on every board, so the base's variants lose their say in it.
    variants = [_without(variant, read) for variant in base["variants"]] + read.pop("variants", [])
    return {**base, **{key: _merged(key, base[key], value) for key, value in read.items()}, "variants": variants}


def with_variant(recipe: Recipe, variant: Mapping[str, Any]) -> Recipe:
    """Unlike an overlay, a variant adds to lists."""
    changes = {
        key: recipe[key] + value if isinstance(value, list) else _merged(key, recipe[key], value)
        for key, value in variant.items()
        if key != "when"
    }
    return {**recipe, **changes}


def _read(given: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    return {key: KEYS[key][0](value, prefix + key) for key, value in given.items() if value not in (None, "")}


def _merged(key: str, old: Any, new: Any) -> Any:
    return {**(old or {}), **new} if key in _MERGED and new is not False else new


def _without(variant: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in variant.items() if key not in given}
    for key in _MERGED:
        if variant.get(key) and isinstance(given.get(key), dict):
            kept[key] = {name: value for name, value in variant[key].items() if name not in given[key]}
    return kept
