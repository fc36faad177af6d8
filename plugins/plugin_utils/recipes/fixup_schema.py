"""Fix-ups as recipes and fix-up files write them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ...module_utils import fixups as edits
from ...module_utils.errors import FleetError
from .. import values
from .conditions import read_conditions
from .mistakes import each

Fixup = dict[str, Any]


def read_fixups(value: object, name: str) -> list[Fixup]:
    """Edits, and references to fix-up files, which have the key `use`."""
    return each(_read_item, value, name)


def read_fixup_file(content: object, file: str, name: str) -> list[Fixup]:
    """The file's edits, each with the file's name, repository and conditions."""
    given = values.mapping(content, file, ("description", "when", "repository", "edits"))
    shared = {"name": name, **({"repository": given["repository"]} if "repository" in given else {})}
    when = read_conditions(given.get("when", {}), f"{file}: when")
    fixups = []
    for index, item in enumerate(values.items(given.get("edits"), f"{file}: edits")):
        where = f"{file}: edits[{index}]"
        fixup = _read_edit({**shared, **values.mapping(item, where)}, where)
        fixups.append({**fixup, "when": {**when, **fixup["when"]}})
    return fixups


def _read_item(item: object, where: str) -> Fixup:
    if isinstance(item, Mapping) and "use" not in item:
        return _read_edit(item, where)
    given = values.mapping(item, where, ("use", "when")) if isinstance(item, Mapping) else {"use": item}
    when = read_conditions(given.get("when", {}), f"{where}.when")
    return {"use": values.text(given["use"], where), "when": when, "where": where}


def _read_edit(item: object, where: str) -> Fixup:
    given = values.mapping(item, where, [*edits.FIXUP_SPEC, "repository", "when"])
    fixup: Fixup = {"when": read_conditions(given.pop("when", {}), f"{where}.when")}
    if "repository" in given:
        fixup["repository"] = values.text(given.pop("repository"), f"{where}.repository").removeprefix("@")
        if not re.fullmatch(edits.REPOSITORY_NAME, fixup["repository"]):
            raise FleetError(f"{where}.repository: '{fixup['repository']}' is not the name of a Bazel repository.")
    result = ArgumentSpecValidator(edits.FIXUP_SPEC).validate(given)
    if result.error_messages:
        raise FleetError(f"{where}: {' '.join(result.error_messages)}.")
    try:
        edits.check(result.validated_parameters)
    except FleetError as error:
        raise FleetError(f"{where}: {error.cause}", error.remedy) from None
    return {**{key: part for key, part in result.validated_parameters.items() if part is not None}, **fixup}
