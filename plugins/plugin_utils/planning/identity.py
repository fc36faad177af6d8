"""A build's key, and the one that release 0.2.0 gave it. Pure but for reading the shipped recipes."""

from __future__ import annotations

import re
from dataclasses import replace

from ..downloads.sources import redact
from ..recipes.inputs import recipe_for_host
from ..recipes.recipe_schema import Recipe, makes_wheel
from ..recipes.variants import fit_recipe
from ..tools.toolchain import Facts, compiler_version
from .disclosure import public_parts
from .key import Parts, digest, key_parts
from .model import Identity

_IN_THE_FORMER_KEY = (
    *("name", "source", "unpack", "fixups", "flags", "targets", "package_command", "artifacts", "speech"),
    *("configure", "environment", "architecture", "glibc", "compiler", "cpu", "python", "python_packages", "numpy"),
    *("cuda", "cudnn", "compute_capability"),
)
# That release had no such input, did not build with it, or recorded it in the manifest.
_NOT_MISSED = ("engine", "python_pins", "python_requirements", "bazel_version")


def identify(fitted: Recipe, board: Facts, survey: Facts, python: Facts | None) -> Identity:
    parts, path = key_parts(fitted, board, python), fitted["compiler"]
    likeness = digest({**parts, "compiler": path}) if path else ""
    is_certain = not path or compiler_version(board, path) is not None
    identity = Identity(fitted["name"], digest(parts), public_parts(parts), likeness, is_certain)
    if fitted["engine"] != "bazel":
        return replace(identity, former_key=identity.key, former_parts=identity.parts)
    former = _former(parts, fitted, board)
    base = fit_recipe(recipe_for_host(fitted["shipped"], lambda name: None), board, survey)
    missed, shipped = _missed(parts, former), key_parts(base, board, python)
    as_shipped = _missed(shipped, _former(shipped, base, board))
    changed = sorted(name for name in {*parts, *shipped} if parts.get(name) != shipped.get(name))
    return replace(
        identity,
        former_key=digest(former),
        former_parts=public_parts(former),
        missed=tuple(name for name in changed if missed.get(name) != as_shipped.get(name)),
    )


def _former(parts: Parts, fitted: Recipe, board: Facts) -> Parts:
    former = {name: parts[name] for name in _IN_THE_FORMER_KEY if name in parts}
    former["flags"] = [redact(flag) for flag in parts.get("flags", [])]
    for name in ("configure", "environment"):
        variables = parts.get(name, {}).items()
        former[name] = {key: redact(value) for key, value in variables if not re.fullmatch(r"(?i)\w+_proxy", key)}
    if fitted["speech"]:
        former["speech"] = {key: value for key, value in parts["speech"].items() if key != "swig"}
    if not makes_wheel(fitted):
        former["python_packages"] = []
    elif fitted["speech"] and not fitted["speech"]["swig"]:
        former["python_packages"] = [name for name in parts.get("python_packages", []) if name != "swig==4.0.2"]
    if fitted["compiler"] and not compiler_version({**board, "named_compilers": []}, fitted["compiler"]):
        former["compiler"] = fitted["compiler"]
    return {name: value for name, value in former.items() if value}


def _missed(parts: Parts, former: Parts) -> Parts:
    missed = {name: value for name, value in parts.items() if name not in _NOT_MISSED and value != former.get(name)}
    return {**missed, "speech": parts["speech"]["swig"]} if "speech" in missed else missed
