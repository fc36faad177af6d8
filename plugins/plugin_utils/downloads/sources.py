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
from .. import values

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
    "submodules": {"type": "bool"},
}

_FORMS = {
    "name": (r"(?!\.\.?$)[^/\0]+", "a file name without a folder"),
    "sha256": (r"[0-9a-f]{64}", "the 64 hex digits that sha256sum prints"),
    "commit": (r"[0-9a-f]{40}", "a full commit id of 40 hex digits. A recipe gives a branch or a tag as `ref`"),
    "pypi": (r"[A-Za-z0-9][\w.-]*==[\w.+!]+", "like six==1.16.0"),
    "npm": (r"(@[\w.-]+/)?\w[\w.-]*@\d[\w.+-]*", "like @bazel/bazelisk@1.28.1"),
}
_REPOSITORY = re.compile(r"^(git|ssh)://|^[\w.-]+@[\w.-]+:|://.*\.git/?$")
_ARCHIVE = re.compile(r"\.(tar(\.\w+)?|tgz|zip|whl)$")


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
    submodules: bool = True

    @property
    def is_with_submodules(self) -> bool:
        """A sha256 is that of `git archive`'s own file."""
        return bool(self.commit) and self.submodules and not self.sha256

    def as_options(self) -> dict[str, Any]:
        """The source as the `download` action takes it."""
        given = {key: value for key, value in vars(self).items() if value != getattr(Source, key, None)}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in given.items()}


def parse_source(given: object, variable: str = "source") -> Source:
    """Check a source as a user wrote it. `variable` is what the messages call it."""
    fields = _normalised(_validated(given, variable))
    for key, (pattern, form) in _FORMS.items():
        if key in fields and not re.fullmatch(pattern, fields[key]):
            raise FleetError(f"{variable}.{key}: '{redact(fields[key])[:100]}' is not valid.", f"It must be {form}.")
    _check_complete(fields, variable)
    return Source(**fields)


def parse_tree(given: object, variable: str) -> dict[str, Any]:
    """A recipe's source, which may also be one that moves: a `folder`, or a `ref` of a repository."""
    if isinstance(given, str):
        given = {"git" if _REPOSITORY.search(given.strip()) else "url" if "://" in given else "path": given}
    filled = (
        {key: value for key, value in given.items() if value not in (None, "")} if isinstance(given, Mapping) else {}
    )
    if set(filled) == {"path"} and not _ARCHIVE.search(path := values.text(filled["path"], f"{variable}.path")):
        return {"folder": path}
    if "git" not in filled or "commit" in filled:
        if "ref" in filled:
            raise FleetError(f"{variable} has a ref, which needs git and rules out commit.")
        return parse_source(given, variable).as_options()
    ref = values.text(filled.pop("ref", "HEAD"), f"{variable}.ref")
    if re.fullmatch(r"[0-9a-fA-F]{40}", ref):
        return parse_source({**filled, "commit": ref}, variable).as_options()
    if not re.fullmatch(r"[^\s~^:?*[\\-][^\s~^:?*[\\]*", ref):
        raise FleetError(f"{variable}.ref: '{ref[:100]}' is not the name of a branch or a tag.")
    values.mapping(filled, variable, ("git", "ref", "commit", "submodules"))
    checked = parse_source({**filled, "commit": "0" * 40}, variable).as_options()
    return {**{key: checked[key] for key in filled if key in checked}, "ref": ref}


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
