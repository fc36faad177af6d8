"""The keys of a recipe, and how one recipe's values go on top of another's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...module_utils.errors import FleetError
from ..tools.bazel_choice import METHODS
from . import readers as kinds
from .mistakes import Mistakes, all_at_once, each

Recipe = dict[str, Any]
# A variable's value, or None where it is not set.
Variables = Callable[[str], Any]

ENGINES = ("bazel", "cmake", "make", "pip")
_BAZEL, _OTHERS = ENGINES[:1], ENGINES[1:]


@dataclass(frozen=True)
class Key:
    kind: kinds.Kind
    # The engine may have a default of its own for a key that is None.
    default: Any
    about: str
    engines: tuple[str, ...] = ENGINES


def _variant(value: object, name: str) -> dict[str, Any]:
    with all_at_once() as mistakes:
        given = mistakes.known_part(value, name, {"when", *KEYS} - NOT_IN_VARIANTS)
        if "when" not in given:
            raise FleetError(f"{name} has no `when`.", "Write it like {when: {cuda: true}, flags: [...]}.")
        when = mistakes.attempt(kinds.CONDITIONS.read, given.pop("when"), f"{name}.when")
        return {**read_keys(given, f"{name}.", mistakes), "when": when}


_VARIANTS = kinds.Kind(lambda value, name: each(_variant, value, name), kinds.list_of({"$ref": "#/$defs/variant"}))

# The variable FAMILY_KEY overrides each of these.
SETTINGS = {
    "source": Key(kinds.TREE, None, "A folder, {git: URL, ref: NAME}, or a file with its sha256."),
    "subfolder": Key(kinds.FOLDER, "", "Where in the source the project's top file is.", _OTHERS),
    "unpack": Key(kinds.WORDS, [], "The only members of the source's archive to unpack."),
    "fixups": Key(kinds.FIXUPS, [], "Edits to make in the source."),
    "extra_fixups": Key(kinds.FIXUPS, [], "Further edits, after those of a base recipe."),
    "packages": Key(kinds.WORDS, [], "The system packages that the build needs."),
    "compiler": Key(kinds.TEXT, "", "The path of the C compiler."),
    "cmake_version": Key(kinds.RANGE, None, "The versions of CMake that will do, such as '>=3.18'.", _OTHERS),
    "ccache": Key(kinds.FLAG, True, "Whether ccache is used where it saves compiles.", _OTHERS),
    "python": Key(kinds.PYTHON, "", "The path or the version of the Python to build with."),
    "python_packages": Key(kinds.WORDS, [], "What pip installs for the build, and beside a wheel."),
    "python_constraints": Key(kinds.WORDS, [], "Bounds on whatever pip installs."),
    "python_downloads": Key(kinds.SOURCES, [], "Files that pip is to use in place of an index."),
    "python_requirements": Key(kinds.WORDS, [], "What a built wheel will require, to be fetched before the compile."),
    "virtualenv": Key(kinds.FLAG, True, "Whether the build gets a virtual environment."),
    "cuda": Key(kinds.CUDA, False, "Whether the build uses CUDA. With auto, it does on a board with a GPU."),
    "cudnn": Key(kinds.FLAG, False, "Whether a CUDA build also uses cuDNN."),
    "cudnn_version": Key(kinds.LOOSE_VERSION, "", "cuDNN's version, in place of the board's."),
    "cudnn_path": Key(kinds.TEXT, "", "The folder of cuDNN, in place of the board's."),
    "compute_capability": Key(kinds.CAPABILITIES, "", "The GPUs to compile for, in place of the board's."),
    "cuda_proof": Key(kinds.PATTERNS, [], "Regular expressions that configure must print in a CUDA build.", _OTHERS),
    "configure": Key(kinds.CONFIGURE, None, "Whether the project is configured, or the variables for that."),
    "configure_command": Key(kinds.WORDS, [], "The command that configures the project.", ("make", "pip")),
    "configure_creates": Key(kinds.TEXT, None, "A file that configure must write."),
    "keep_answers": Key(kinds.FLAG, False, "Whether the compile also gets configure's variables."),
    "environment": Key(kinds.VARIABLES, {}, "Variables for every step of the build."),
    "startup_flags": Key(kinds.WORDS, [], "Bazel's startup options.", _BAZEL),
    "flags": Key(kinds.WORDS, [], "The options for Bazel, CMake, make or `pip wheel`."),
    "cuda_flags": Key(kinds.WORDS, [], "Further flags for a CUDA build."),
    "extra_flags": Key(kinds.WORDS, [], "Further flags, after those of a base recipe."),
    "targets": Key(kinds.WORDS, [], "What to build.", ("bazel", "cmake", "make")),
    "package_command": Key(kinds.WORDS, [], "A command that runs after the compile."),
    "artifacts": Key(kinds.ARTIFACTS, [], "The files that make up the result, in place of what the project installs."),
    "smoke_test": Key(kinds.COMMAND, "", "A command or a script that must succeed in each new install."),
}
# What a recipe says about itself.
PROPERTIES = {
    "description": Key(kinds.TEXT, "", "A line that the plan shows."),
    "version": Key(kinds.VERSION_LABEL, "", "Your own label for the result."),
    "engine": Key(kinds.one_of(*ENGINES), "bazel", "The build tool."),
    "extends": Key(kinds.TEXT, "", "The base recipe: a shipped name, or a path relative to this file."),
    "needs": Key(kinds.WORDS, [], "The recipes whose results this one is built against.", _OTHERS),
    "family": Key(kinds.TEXT, "", "The name with which the inventory's variables for this recipe begin."),
    "release": Key(kinds.VERSION, "", "A shipped recipe's place in its family."),
    "companions": Key(kinds.WORDS, [], "The shipped recipes that the family's name gives along with this one."),
    "requires": Key(kinds.CONDITIONS, {}, "Conditions without which the recipe is refused."),
    "variants": Key(_VARIANTS, [], "Sets of keys, each used only where its `when` holds."),
    "bazel_version": Key(kinds.VERSION, "", "The release of Bazel.", _BAZEL),
    "bazel_method": Key(kinds.one_of(*METHODS), "auto", "How a builder gets Bazel.", _BAZEL),
    "cuda_version": Key(kinds.LOOSE_VERSION, "", "The CUDA toolkit to build with, in place of the board's default."),
    "cuda_toolkit_source": Key(kinds.SOURCE, None, "Where that toolkit comes from."),
    "gcc_versions": Key(kinds.RANGE, "", "The versions of gcc that will do."),
    "python_versions": Key(kinds.RANGE, "", "The versions of Python that will do."),
    "generated": Key(kinds.WORDS, [], "Patterns for the files of the source that the build itself rewrites."),
    "speech": Key(kinds.SPEECH, None, "The second source tree of a DeepSpeech build.", _BAZEL),
    "disk": Key(kinds.SIZE, 0, "The space that the build needs."),
    "memory": Key(kinds.SIZE, 0, "The RAM and swap that the tool and its largest action need together."),
}
KEYS = {**SETTINGS, **PROPERTIES}
NOT_IN_VARIANTS = {"engine", "extends", "needs", "family", "release", "companions", "variants", "source", "smoke_test"}
_MERGED = ("configure", "environment", "requires", "speech")


def empty_recipe() -> Recipe:
    """`shipped` will name the shipped recipe that it is or extends, and `needed` the keys of those that it needs."""
    filled_in_later = {"shipped": "", "needed": {}, "recipe_files": [], "needed_secrets": []}
    return {**{name: key.default for name, key in KEYS.items()}, **filled_in_later}


def settings_of(engine: str) -> list[str]:
    return [name for name, key in SETTINGS.items() if engine in key.engines]


def makes_wheel(recipe: Recipe) -> bool:
    return any(artifact["files"].endswith(".whl") for artifact in recipe["artifacts"])


def uses_cudnn(recipe: Recipe) -> bool:
    """Under Bazel, ./configure is told where it is."""
    is_configured = recipe["engine"] == "bazel" and recipe["configure"] is not False
    return bool(recipe["cudnn"] or recipe["cudnn_version"] or "cudnn" in recipe["requires"] or is_configured)


def overlay(base: Recipe, given: Mapping[str, Any], prefix: str) -> Recipe:
    """Messages say prefix + key."""
    with all_at_once() as mistakes:
        return on_top(base, read_keys(given, prefix, mistakes))


def on_top(base: Recipe, read: Mapping[str, Any]) -> Recipe:
    """Mappings are merged and variants added; any other value replaces the base's."""
    # What is given holds on every board, so the base's variants lose their say in it.
    variants = [_without(variant, read) for variant in base["variants"]] + read.get("variants", [])
    return {**base, **{key: _merged(key, base[key], value) for key, value in read.items()}, "variants": variants}


def with_variant(recipe: Recipe, variant: Mapping[str, Any]) -> Recipe:
    """Unlike an overlay, a variant adds to lists."""
    changes = {
        key: recipe[key] + value if isinstance(value, list) else _merged(key, recipe[key], value)
        for key, value in variant.items()
        if key != "when"
    }
    return {**recipe, **changes}


def read_keys(given: Mapping[str, Any], prefix: str, mistakes: Mistakes) -> dict[str, Any]:
    """Without those that are empty or wrong."""
    filled = {key: value for key, value in given.items() if value not in (None, "")}
    read = {key: mistakes.attempt(KEYS[key].kind.read, value, prefix + key) for key, value in filled.items()}
    return {key: value for key, value in read.items() if value is not None}


def _merged(key: str, old: Any, new: Any) -> Any:
    return {**(old or {}), **new} if key in _MERGED and new is not False else new


def _without(variant: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in variant.items() if key not in given}
    for key in _MERGED:
        if variant.get(key) and isinstance(given.get(key), dict):
            kept[key] = {name: value for name, value in variant[key].items() if name not in given[key]}
    return kept
