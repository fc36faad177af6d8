"""Decides what of a recipe may be written or shown.

Any flag, environment value, configure answer or command may hold a secret, unless a shipped recipe says it too.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from ...module_utils.credentials import evident_secrets, possible_secrets
from ...module_utils.errors import FleetError
from ..recipes.recipe_files import load_recipe, shipped_names
from ..recipes.recipe_schema import Recipe
from .key import Parts, digest, without_logins
from .wants import wants_of

_COMMANDS = ("package_command", "configure_command")
_WORDS = (*_COMMANDS, "flags", "cuda_flags", "extra_flags", "startup_flags", "decoder_flags")
_VARIABLES = ("configure", "environment", "make_variables")

_DIGEST = re.compile(r"<digest [0-9a-f]{12}>")
_FLAG = re.compile(r"--[a-z_]+(=|$)|([A-Z][A-Z_]*|-D[\w:]+)=(?=[^=])")
_PROGRAM = re.compile(r"[\w./{}-]+")
_REQUIREMENT = re.compile(r"[\w.\[\],<>=!~*+;'\"() -]+")
_PROJECT = re.compile(r"[\w.\[\],-]+ *@ *(?=[\w+]+://)|--[a-z-]+=")
_FILE_OR_COMMIT = re.compile(r"://[^/]*/(?:[^?#\s]*/)?([\w.+-]+(?:\.whl|\.zip|\.tar\.\w+|@[\w.-]+))(?:[?#\s]|$)")


def public_parts(parts: Parts) -> Parts:
    """A key's parts, for files and for the screen. What is public already stays as it is."""
    return {name: _public(name, value) for name, value in without_logins(parts).items()}


def public_manifest(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """Or an entry of the lock file. Those of an earlier release hold the parts themselves."""
    parts, packages = public_parts(manifest["recipe"]), public_requirements(manifest["packages"])
    return {**manifest, "recipe": parts, "packages": packages}


def public_requirements(requirements: Iterable[str]) -> list[str]:
    """Of a URL, whose path may be a token too, only the file's name or the commit stays."""
    return [_requirement(word) for word in without_logins(list(requirements))]


def secrets_of(fitted: Recipe) -> list[str]:
    """What is masked in the logs of its jobs and in the output of its smoke test."""
    settings = {**(fitted["speech"] or {}), **fitted, **{name: fitted[name][1:] for name in _COMMANDS}}
    given = [word for name in _WORDS for word in settings.get(name, []) if word not in _shipped()]
    pairs = [pair for name in _VARIABLES for pair in (settings.get(name) or {}).items()]
    given += [f"{name}={value}" for name, value in pairs if value not in _shipped()]
    found = [secret for setting in given for secret in possible_secrets(setting) if secret not in _shipped()]
    # A message must be able to say which program or script is missing.
    called = {want.name for name in _COMMANDS if fitted[name] for want in wants_of(fitted[name])}
    found = [secret for secret in found if secret not in called]
    for_pip = fitted["python_packages"] + fitted["python_constraints"] + fitted["python_requirements"]
    found += [secret for word in for_pip for secret in evident_secrets(word)]
    return sorted({*found, *fitted["needed_secrets"]})


def check_startup_flags(recipe: Recipe) -> None:
    """Bazel puts them on its server's command line. A trust store's password guards only public certificates."""
    if any(evident_secrets(flag) for flag in recipe["startup_flags"] if "trustStorePassword=" not in flag):
        raise FleetError(
            "startup_flags holds a password or token, which anybody on the builder could read in Bazel's command line.",
            "Give a proxy as build_proxy, and any other secret in `environment`.",
        )


def _public(name: str, value: Any) -> Any:
    if name == "speech":
        return public_parts(value)
    if name in ("python_packages", "python_requirements"):
        return public_requirements(value)
    if name in _VARIABLES:
        return {variable: _sealed(text) for variable, text in value.items()}
    if name in _COMMANDS and _PROGRAM.fullmatch(value[0]):
        return [value[0], *map(_word, value[1:])]
    return [_word(word) for word in value] if name in _WORDS else value


def _word(word: str) -> str:
    flag = _FLAG.match(word)
    return word if word in _shipped() else flag[0] + _sealed(word[flag.end() :]) if flag else _sealed(word)


def _requirement(word: str) -> str:
    if _REQUIREMENT.fullmatch(word) or _DIGEST.search(word) or word in _shipped():
        return word
    project, file = _PROJECT.match(word), _FILE_OR_COMMIT.search(word)
    return (project[0] if project else "") + _sealed(word) + (f" ({file[1]})" if file else "")


def _sealed(text: str) -> str:
    return text if not text or text in _shipped() or _DIGEST.fullmatch(text) else f"<digest {digest(text)[:12]}>"


@cache
def _shipped() -> frozenset[str]:
    return frozenset(text for name in shipped_names() for text in _texts(load_recipe(name, [])))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(item)
