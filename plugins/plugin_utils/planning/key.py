"""The build key: all that decides an artifact, and nothing else. Pure.

It names what the plan would install, so it is the same before and after prepare, and on a host with no compiler.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from ...module_utils.versions import version_tuple
from ..downloads.sources import redact
from ..recipes.recipe_schema import Recipe, makes_wheel
from ..tools.toolchain import Facts, compiler_version
from .cuda import expected_board

Parts = dict[str, Any]

_TOOLCHAIN = ("architecture", "glibc", "compiler", "cpu", "python", "python_packages", "cuda", "cudnn")
_AS_THEY_ARE = ("name", "unpack", "targets", "package_command", "artifacts")
_ONLY_TESTS_OR_TOOLS = ("source", "fixups", "model", "alphabet", "swig")
_ABOUT_RESOURCES = re.compile(r"--(no)?(remote_|local_|jobs|disk_cache|repository_cache|distdir|bes_)|-j")
_PROXY = re.compile(r"(?i)\w+_proxy")
_URL = re.compile(r"\w+://[^\s'\"]+")
_LOGIN = re.compile(
    r"(?i)(?<=://)[^/?]*:[^/?]*@|(?:(?<=http://)|(?<=https://))[^/?]*@"
    r"|(?<=[?&])(?:\w*(?:token|secret|password|signature|apikey|_key)|key|sig|auth|x-(?:amz|goog)-[\w-]+)=[^&#]*"
)
_SECRET = re.compile(r"(?i)token|secret|password|_key$")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def key_parts(fitted: Recipe, board: Facts, python: Facts | None) -> Parts:
    """They may hold a secret. Only their digest, or what `disclosure.public_parts` makes of them, may be shown."""
    flags = fitted["flags"] + (fitted["cuda_flags"] if fitted["cuda"] else []) + fitted["extra_flags"]
    parts = {
        **{key: fitted[key] for key in _AS_THEY_ARE},
        **_tree(fitted),
        "flags": [redact(flag) for flag in _deciding(flags)],
        "configure": fitted["configure"] and _variables(fitted["configure"]),
        "environment": _variables(fitted["environment"]),
        "speech": fitted["speech"] and _speech(fitted["speech"]),
        "architecture": board["architecture"],
        "glibc": board["glibc"],
        "compiler": _compiler(fitted, board),
        **_python(fitted, python),
        **_gpu(fitted, board),
    }
    parts["cpu"] = (board.get("cpu") or board.get("model")) if _is_tuned_to_its_host(parts) else None
    return without_logins({name: value for name, value in parts.items() if value})


def without_logins(value: Any) -> Any:
    """Without the credentials of its URLs, which decide nothing. The rest of a URL may, and so does SSH's `git@`."""
    if isinstance(value, Mapping):
        return {name: without_logins(item) for name, item in value.items()}
    if isinstance(value, list):
        return [without_logins(item) for item in value]
    return _URL.sub(lambda url: _LOGIN.sub("", url[0]), value) if isinstance(value, str) else value


def toolchain_id(fitted: Recipe, board: Facts, python: Facts | None) -> str:
    """What Bazel's own hashes miss. A patch release of the compiler counts here, though not in the key."""
    parts = key_parts(fitted, board, python)
    return digest([[parts.get(name) for name in _TOOLCHAIN], compiler_version(board, fitted["compiler"])])[:16]


def differences(ours: Parts, theirs: Parts) -> list[str]:
    """Each like "glibc 2.31, not 2.27"."""
    return [_difference(name, ours.get(name), theirs.get(name)) for name in sorted(_unequal(ours, theirs))]


def _unequal(ours: Parts, theirs: Parts) -> set[str]:
    return {name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)}


def _difference(name: str, ours: Any, theirs: Any) -> str:
    if isinstance(ours or theirs, Mapping):
        return f"{name} ({'; '.join(differences(ours or {}, theirs or {}))})"
    if isinstance(ours or theirs, list):
        ours, theirs = [str(item) for item in ours or []], [str(item) for item in theirs or []]
        changes = [f"with {item}" for item in ours if item not in theirs]
        changes += [f"without {item}" for item in theirs if item not in ours]
        return f"{name} {' and '.join(changes) or 'in another order'}"
    return f"{name} {ours or 'none'}, not {theirs or 'none'}"


def _tree(tree: Facts) -> Parts:
    source = tree["source"] or {}
    fixups = [f"{fixup['name']} ({digest(fixup)[:12]})" for fixup in tree["fixups"]]
    return {"source": source.get("commit") or source.get("sha256"), "fixups": fixups}


def _speech(speech: Facts) -> Parts:
    return {**{key: value for key, value in speech.items() if key not in _ONLY_TESTS_OR_TOOLS}, **_tree(speech)}


def _deciding(flags: list[str]) -> list[str]:
    kept, skips_value = [], False
    for flag in flags:
        is_value, is_resource = skips_value and not flag.startswith("-"), bool(_ABOUT_RESOURCES.match(flag))
        skips_value = is_resource and "=" not in flag
        kept += [] if is_value or is_resource else [flag]
    return kept


def _variables(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        name: digest(value)[:12] if _SECRET.search(name) else redact(value)
        for name, value in variables.items()
        if not _PROXY.fullmatch(name)
    }


def _compiler(fitted: Recipe, board: Facts) -> str:
    # For a distribution that the pins do not know, only a host that has its gcc could name the version.
    if not fitted["compiler"] and not compiler_version({**board, "gcc": None}, ""):
        return "the gcc of {id} {version}".format(**board["distribution"])
    version = version_tuple(compiler_version(board, fitted["compiler"]) or "")
    return "gcc " + ".".join(map(str, version[: 1 if version >= (5,) else 2])) if version else fitted["compiler"]


def _python(fitted: Recipe, python: Facts | None) -> Parts:
    if not python or not makes_wheel(fitted):
        return {}
    return {
        "python": python.get("abi") or python["version"],
        "python_packages": fitted["python_packages"] + fitted["python_constraints"],
        "numpy": None if fitted["virtualenv"] and fitted["python_packages"] else python["packages"].get("numpy"),
    }


def _gpu(fitted: Recipe, board: Facts) -> Parts:
    if not fitted["cuda"]:
        return {}
    cudnn = fitted["cudnn_version"] or expected_board(fitted, board)["cudnn"] or ""
    return {
        "cuda": fitted["cuda_version"],
        "cudnn": ".".join(cudnn.split(".")[:2]),
        "compute_capability": fitted["compute_capability"] or board["compute_capability"],
    }


def _is_tuned_to_its_host(parts: Parts) -> bool:
    """TensorFlow's --config=opt means -march=native unless configure is told otherwise."""
    by_default = re.search(r"--config[= ]opt\b", " ".join(parts["flags"])) and "CC_OPT_FLAGS" not in (
        parts["configure"] or {}
    )
    return bool(by_default or re.search(r"-m(arch|cpu|fpu)=native|native_arch", json.dumps(parts)))
