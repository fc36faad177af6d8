"""A source: one file, what pins its content, and where it can be got."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ...module_utils.credentials import without_credentials
from ...module_utils.errors import FleetError

SOURCE_SPEC: dict[str, Any] = {
    "name": {"type": "str"},
    "sha256": {"type": "str"},
    # As a "list", one URL would be split at its commas.
    "url": {"type": "raw"},
    "path": {"type": "str"},
    "pypi": {"type": "str"},
    "pip_args": {"type": "list", "elements": "str"},
    "npm": {"type": "str"},
    "member": {"type": "str"},
    "git": {"type": "str"},
    "commit": {"type": "str"},
}

_FORMS = {
    "name": (r"(?!\.\.?$)[^/\0]+", "a file name without a folder"),
    "sha256": (r"[0-9a-f]{64}", "the 64 hex digits that sha256sum prints"),
    "commit": (r"[0-9a-f]{40}", "a full commit id of 40 hex digits, since tags and branches can move"),
    "pypi": (r"[A-Za-z0-9][\w.-]*==[\w.+!]+", "like six==1.16.0"),
    "npm": (r"(@[\w.-]+/)?\w[\w.-]*@\d[\w.+-]*", "like @bazel/bazelisk@1.28.1"),
}


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str = ""
    url: tuple[str, ...] = ()
    path: str = ""
    pypi: str = ""
    pip_args: tuple[str, ...] = ()
    npm: str = ""
    member: str = ""
    git: str = ""
    commit: str = ""

    def as_options(self) -> dict[str, Any]:
        """The source as the `download` action takes it."""
        return {key: list(value) if isinstance(value, tuple) else value for key, value in vars(self).items() if value}


def parse_source(given: object, variable: str = "source") -> Source:
    """Check a source as a user wrote it. `variable` is what the messages call it."""
    fields = _normalised(_validated(given, variable))
    for key, (pattern, form) in _FORMS.items():
        if key in fields and not re.fullmatch(pattern, fields[key]):
            raise FleetError(f"{variable}.{key}: '{redact(fields[key])[:100]}' is not valid.", f"It must be {form}.")
    _check_complete(fields, variable)
    return Source(**fields)


def redact(text: str) -> str:
    """Text without the user, password and query of any URL in it."""
    return re.sub(r"(://[^\s?]*)\?[^\s'\"]*", r"\1", without_credentials(text))


def _validated(given: object, variable: str) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise FleetError(f"{variable} is not a mapping.", "Write it like {url: ..., sha256: ...}.")
    filled = {key: value for key, value in given.items() if value not in (None, "", [])}
    result = ArgumentSpecValidator(SOURCE_SPEC).validate(filled)
    if result.error_messages:
        raise FleetError(f"{variable} has a wrong key: {redact(' '.join(result.error_messages))}")
    return {key: value for key, value in result.validated_parameters.items() if value is not None}


def _normalised(given: dict[str, Any]) -> dict[str, Any]:
    fields = {key: value.strip() if isinstance(value, str) else value for key, value in given.items()}
    for key in fields.keys() & {"sha256", "commit"}:
        fields[key] = fields[key].lower().removeprefix("sha256:")
    for key in fields.keys() & {"url", "pip_args"}:
        items = fields[key] if isinstance(fields[key], list | tuple) else [fields[key]]
        fields[key] = tuple(str(item).strip() for item in items)
    if name := fields.get("name") or _implied_name(fields):
        fields["name"] = name
    return fields


def _implied_name(fields: dict[str, Any]) -> str:
    if "commit" in fields:
        return f"{fields['commit']}.tar.gz"
    url_path = unquote(redact(fields.get("url", ("",))[0]))
    return (fields.get("path") or url_path or fields.get("member", "")).rpartition("/")[2]


def _check_complete(fields: dict[str, Any], variable: str) -> None:
    if not fields.keys() & {"url", "path", "pypi", "npm", "git"}:
        raise FleetError(f"{variable} does not say where the file is.", "Give it a url, path, pypi, npm or git.")
    if ("git" in fields) != ("commit" in fields):
        raise FleetError(f"{variable} has only one of git and commit.", "Give it both.")
    if "sha256" not in fields and ("git" not in fields or fields.keys() & {"url", "pypi", "npm"}):
        raise FleetError(f"{variable} has no sha256.", "Add the checksum that the file's makers publish.")
    if "name" not in fields:
        raise FleetError(f"{variable} has no name.", "Add the file's name; a mirror is searched for it.")
