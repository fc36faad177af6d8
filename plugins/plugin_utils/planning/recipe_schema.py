"""The keys of a recipe, and how one recipe's values go on top of another's."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ...module_utils import fixups as edits
from ...module_utils.errors import FleetError
from ...module_utils.sizes import parse_size_mb
from ...module_utils.versions import version_text
from .. import values
from ..sources import parse_source

Recipe = dict[str, Any]
Reader = Callable[[Any, str], Any]

_CONDITIONS: dict[str, Reader] = {
    "architecture": values.words,
    "cuda": values.version_range,
    "gcc": values.version_range,
    "glibc": values.version_range,
}


def _mappings(value: object, name: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise FleetError(f"{name} must be a list.")
    return list(value)


def _fixups(value: object, name: str) -> list[dict[str, Any]]:
    fixups = []
    for index, item in enumerate(_mappings(value, name)):
        where = f"{name}[{index}]"
        given = values.mapping(item, where, [*edits.FIXUP_SPEC, "when"])
        when = values.mapping(given.pop("when", {}), f"{where}.when", _CONDITIONS)
        result = ArgumentSpecValidator(edits.FIXUP_SPEC).validate(given)
        if result.error_messages:
            raise FleetError(f"{where}: {' '.join(result.error_messages)}.")
        edits.check(result.validated_parameters)
        conditions = {key: _CONDITIONS[key](bound, f"{where}.when.{key}") for key, bound in when.items()}
        fixup = {key: part for key, part in result.validated_parameters.items() if part is not None}
        fixups.append({**fixup, "when": conditions})
    return fixups


def _artifacts(value: object, name: str) -> list[dict[str, str]]:
    artifacts = []
    for index, item in enumerate(_mappings(value, name)):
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


# Each key's reader and default. The role variable tensorflow_KEY overrides it.
SETTINGS: dict[str, tuple[Reader, Any]] = {
    "source": (lambda value, name: parse_source(value, name).as_options(), None),
    "unpack": (values.words, []),
    "fixups": (_fixups, []),
    "packages": (values.words, []),
    "compiler": (values.text, ""),
    "python": (_python, ""),
    "python_packages": (values.words, []),
    "virtualenv": (values.flag, True),
    "cuda": (values.flag, False),
    "compute_capability": (_capabilities, ""),
    "configure": (_configure, {}),
    "configure_creates": (values.text, ".tf_configure.bazelrc"),
    "environment": (values.variables, {}),
    "startup_flags": (values.words, []),
    "flags": (values.words, []),
    "extra_flags": (values.words, []),
    "targets": (values.words, []),
    "package_command": (values.words, []),
    "artifacts": (_artifacts, []),
    "smoke_test": (values.text, ""),
}
# What a recipe says about itself.
PROPERTIES: dict[str, tuple[Reader, Any]] = {
    "description": (values.text, ""),
    "extends": (values.text, ""),
    "bazel_version": (version_text, ""),
    "gcc_versions": (values.version_range, ""),
    "python_versions": (values.version_range, ""),
    "disk": (parse_size_mb, 0),
    "memory": (parse_size_mb, 0),
}
KEYS = {**SETTINGS, **PROPERTIES}
_MERGED = ("configure", "environment")


def empty_recipe() -> Recipe:
    return {key: default for key, (_, default) in KEYS.items()}


def overlay(base: Recipe, given: Mapping[str, Any], prefix: str) -> Recipe:
    """`configure` and `environment` are merged; any other value replaces the base's. Messages say prefix + key."""
    recipe = dict(base)
    for key, value in given.items():
        if value is None or value == "":
            continue
        read = KEYS[key][0](value, prefix + key)
        recipe[key] = {**(recipe[key] or {}), **read} if key in _MERGED and read is not False else read
    return recipe
