"""The build key: all that decides a result, and nothing else. Pure.

It names what the plan would install, so it is the same before and after prepare, and on a host with no compiler.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils.versions import version_tuple
from ..recipes.python_pins import pins_for
from ..recipes.recipe_schema import Recipe, makes_wheel, uses_cudnn
from ..records import Data
from ..tools.toolchain import Facts, compiler_name, compiler_version
from .cuda import expected_board

Parts = Data

# Any other key of a recipe is in the build key, also one that is added later. docs/fleet.md gives the reasons.
_ONLY_CHOOSE = ("extends", "shipped", "family", "release", "requires", "variants", "gcc_versions", "python_versions")
_OF_THE_TOOLS = ("bazel_method", "cmake_version", "ccache")
_ONLY_CHECK = ("smoke_test", "configure_creates", "generated", "cuda_proof")
_ONLY_HIDE = ("recipe_files", "needed_secrets")
_NOT_DECIDING = (*_ONLY_CHOOSE, *_ONLY_CHECK, *_OF_THE_TOOLS, "companions", "description", "disk", "memory")
_ONLY_WITH_CUDA = ("cuda_flags", "cuda_version", "cuda_toolkit_source", "cuda_options", "cudnn_version", "cudnn_path")
_MERGED_INTO_OTHERS = ("extra_flags", "python_constraints", "needs", "cudnn")
_AFTER_THE_COMPILE = ("package_command", "artifacts", "python_requirements", "version")
_ABOUT_RESOURCES = re.compile(r"--(no)?(remote_|local_|jobs|disk_cache|repository_cache|distdir|bes_)|-j")
_PROXY = re.compile(r"(?i)(https?|ftp|all|no)_proxy")
_URL = re.compile(r"\w+://[^\s'\"]+")
_LOGIN = re.compile(
    r"(?i)(?<=://)[^/?]*:[^/?]*@|(?:(?<=http://)|(?<=https://))[^/?]*@"
    r"|(?<=[?&])(?:\w*(?:token|secret|password|signature|apikey|_key)|key|sig|auth|x-(?:amz|goog)-[\w-]+)=[^&#]*"
)
_SECRET = re.compile(r"(?i)token|secret|password|_key$")


@dataclass(frozen=True)
class Target:
    """What a result must fit. What it does not depend on is empty."""

    architecture: str
    glibc: str
    compiler: str
    cpu: str = ""
    python: str = ""
    numpy: str = ""
    cuda: str = ""
    cudnn: str = ""
    compute_capability: str = ""


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def key_parts(fitted: Recipe, board: Facts, python: Facts | None) -> Parts:
    """They may hold a secret. Only their digest, or what `disclosure.public_parts` makes of them, may be shown."""
    inputs = _inputs(fitted, python)
    parts = {**inputs, **vars(_target(fitted, board, python, _is_tuned_to_its_host(inputs)))}
    return without_logins({name: value for name, value in parts.items() if value})


def toolchain_of(parts: Parts) -> str:
    """What Bazel's own hashes miss."""
    return digest([parts.get(name) for name in (*Target.__annotations__, "python_packages")])


def target_of(parts: Parts) -> str:
    return digest([parts.get(name) for name in Target.__annotations__])


def of_the_compile(parts: Parts) -> str:
    """A key without what counts only after the compile."""
    return digest({name: value for name, value in parts.items() if name not in _AFTER_THE_COMPILE})


def pin_of(source: Data | None) -> str:
    return str(source.get("commit") or source["sha256"]) if source else ""


def followed_by(source: Data) -> str:
    """The branch or tag that a commit was taken from. The repository's address may hold a secret."""
    return f"{source['ref']} of {digest(without_logins(source['git']))[:12]}"


def without_logins(value: Any) -> Any:
    """Without the credentials of its URLs, which decide nothing. The rest of a URL may, and so does SSH's `git@`."""
    if isinstance(value, Mapping):
        return {name: without_logins(item) for name, item in value.items()}
    if isinstance(value, list):
        return [without_logins(item) for item in value]
    return _URL.sub(lambda url: _LOGIN.sub("", url[0]), value) if isinstance(value, str) else value


def differences(ours: Parts, theirs: Parts) -> list[str]:
    """Each like "glibc 2.31, not 2.27"."""
    unequal = {name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)}
    return [_difference(name, ours.get(name), theirs.get(name)) for name in sorted(unequal)]


def _difference(name: str, ours: Any, theirs: Any) -> str:
    if isinstance(ours or theirs, Mapping):
        return f"{name} ({'; '.join(differences(ours or {}, theirs or {}))})"
    if isinstance(ours or theirs, list):
        ours, theirs = [str(item) for item in ours or []], [str(item) for item in theirs or []]
        changes = [f"with {item}" for item in ours if item not in theirs]
        changes += [f"without {item}" for item in theirs if item not in ours]
        return f"{name} {' and '.join(changes) or 'in another order'}"
    return f"{name} {ours or 'none'}, not {theirs or 'none'}"


def _inputs(fitted: Recipe, python: Facts | None) -> Parts:
    left_out = (*_NOT_DECIDING, *_ONLY_HIDE, *_ONLY_WITH_CUDA, *_MERGED_INTO_OTHERS)
    is_wheel, speech, source = bool(python and makes_wheel(fitted)), fitted["speech"], fitted["source"] or {}
    pins = pins_for(fitted, python["version"]) if python and is_wheel else []
    flags = fitted["flags"] + (fitted["cuda_flags"] if fitted["cuda"] else []) + fitted["extra_flags"]
    return {
        **{name: value for name, value in fitted.items() if name not in left_out},
        **_tree(fitted),
        "follows": followed_by(source) if "ref" in source else "",
        "skips_submodules": source.get("submodules") is False,
        **(_cuda_inputs(fitted) if fitted["cuda"] else {}),
        # Many a Makefile gives another result with -j1.
        "flags": _deciding(flags) if fitted["engine"] == "bazel" else flags,
        "configure": _variables(fitted["configure"] or {}),
        "skips_configure": fitted["configure"] is False,
        "environment": _variables(fitted["environment"]),
        "speech": speech and {**{k: v for k, v in speech.items() if k not in ("model", "alphabet")}, **_tree(speech)},
        # A wheel's Python is the target's. Any other is only a tool of the builder.
        "build_python": "" if is_wheel else fitted["python"],
        "python_packages": fitted["python_packages"] + fitted["python_constraints"],
        "python_downloads": [pin_of(source) for source in fitted["python_downloads"]],
        "python_pins": digest(pins)[:12] if pins else "",
        "virtualenv": "" if fitted["virtualenv"] else "no",
    }


def _cuda_inputs(fitted: Recipe) -> Parts:
    cudnn = fitted.get("cuda_options", {}).get("cudnn_source") or []
    sources = [fitted["cuda_toolkit_source"], *(cudnn if isinstance(cudnn, list) else [cudnn])]
    checksums = [str(source.get("sha256")) for source in sources if isinstance(source, Mapping)]
    return {"cuda_sources": checksums, "cudnn_path": fitted["cudnn_path"]}


def _target(fitted: Recipe, board: Facts, python: Facts | None, is_tuned: bool) -> Target:
    found = {"cpu": board.get("cpu") or board.get("model")} if is_tuned else {}
    if python and makes_wheel(fitted):
        found["python"] = python.get("abi") or python["version"]
        found["numpy"] = "" if fitted["virtualenv"] and fitted["python_packages"] else python["packages"].get("numpy")
    if fitted["cuda"]:
        cudnn = fitted["cudnn_version"] or expected_board(fitted, board)["cudnn"] or ""
        cudnn = cudnn if uses_cudnn(fitted) or fitted["engine"] == "bazel" else ""
        found.update(cuda=fitted["cuda_version"], cudnn=".".join(cudnn.split(".")[:2]))
        found["compute_capability"] = fitted["compute_capability"] or board["compute_capability"]
    given = {name: value or "" for name, value in found.items()}
    return Target(board["architecture"], board["glibc"], _compiler(fitted["compiler"], board), **given)


def _tree(tree: Data) -> Parts:
    fixups = [f"{fixup['name']} ({digest(fixup)[:12]})" for fixup in tree["fixups"]]
    return {"source": pin_of(tree["source"]), "fixups": fixups}


def _deciding(flags: list[str]) -> list[str]:
    kept, skips_value = [], False
    for flag in flags:
        is_value, is_resource = skips_value and not flag.startswith("-"), bool(_ABOUT_RESOURCES.match(flag))
        skips_value = is_resource and "=" not in flag and not flag[-1].isdigit()
        kept += [] if is_value or is_resource else [flag]
    return kept


def _variables(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        name: digest(value)[:12] if _SECRET.search(name) else value
        for name, value in variables.items()
        if not _PROXY.fullmatch(name)
    }


def _compiler(path: str, board: Facts) -> str:
    # For a distribution that the pins do not know, only a host that has its gcc could name the version.
    if not path and not compiler_version({**board, "gcc": None}, ""):
        return "the gcc of {id} {version}".format(**board["distribution"])
    version = version_tuple(compiler_version(board, path) or "")
    release = ".".join(map(str, version[: 1 if version >= (5,) else 2]))
    return f"{compiler_name(board, path)} {release}" if version else path


def _is_tuned_to_its_host(inputs: Parts) -> bool:
    """TensorFlow's --config=opt means -march=native unless configure is told otherwise."""
    is_optimised = re.search(r"--config[= ]opt\b", " ".join(inputs["flags"]))
    by_default = is_optimised and "CC_OPT_FLAGS" not in inputs["configure"]
    return bool(
        by_default
        or re.search(r"-m(arch|cpu|fpu)=native|native_arch|GGML_NATIVE(:BOOL)?=(ON|on|1)", json.dumps(inputs))
    )
