"""What a speech recipe takes from a host's variables, and what it adds to the plan."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...module_utils.errors import FleetError
from ..recipes import speech_schema
from ..recipes.recipe_schema import Recipe, overlay, settings_of
from ..tools.toolchain import Facts

# These describe the host and not the build, so one setting serves a list such as TensorFlow and DeepSpeech.
_SHARED_WITH_TENSORFLOW = ("compiler", "python", "compute_capability", "cudnn_version", "cudnn_path")
# These are about the fork's tree. deepspeech_source and deepspeech_fixups are the speech tree's.
_OF_THE_FORK = ("source", "fixups", "extra_fixups", "unpack")
_PACKAGES = ["make", "libsox-dev"]
_SYSTEM_SWIG = "/usr/bin/swig"
# Upstream's own release. The decoder wraps std::unordered_map, for which JetPack 4's 3.0.12 writes broken code.
_DECODER_SWIG = "swig==4.0.2"
# What the decoder's build calls its links in the workspace, so that bazel-bin stays the library's.
DECODER_LINKS = "bazel-decoder-"


def with_variables(recipe: Recipe, variable: Callable[[str], Any], folders: Sequence[Path]) -> Recipe:
    """The recipe with the deepspeech role's variables on top, and every key of `speech` filled."""
    own_keys = [key for key in settings_of("bazel") if key not in (*_OF_THE_FORK, "package_command")]
    for prefix, keys in (
        ("tensorflow_", _SHARED_WITH_TENSORFLOW),
        ("deepspeech_tensorflow_", _OF_THE_FORK),
        ("deepspeech_", own_keys),
    ):
        recipe = overlay(recipe, {key: variable(prefix + key) for key in keys}, prefix)

    speech = {**speech_schema.DEFAULTS, **recipe["speech"]}
    for key, read in speech_schema.READERS.items():
        if (given := variable(f"deepspeech_{key}")) not in (None, ""):
            value = read(given, f"deepspeech_{key}")
            speech[key] = {**speech[key], **value} if key == "make_variables" else value
    speech.update({key: _controller_file(speech[key], folders) for key in ("model", "alphabet") if speech[key]})
    packages = list(dict.fromkeys(recipe["packages"] + _PACKAGES))
    artifacts = _artifacts(speech) + recipe["artifacts"]
    return _with_swig({**recipe, "speech": speech, "packages": packages, "artifacts": artifacts})


def decoder_is_target(speech: Facts) -> bool:
    """Up to DeepSpeech 0.3 the decoder is an op library that Bazel builds; later it is a folder that makes a wheel."""
    return bool(speech["decoder"].startswith("//"))


def problems(recipe: Recipe, survey: Facts) -> list[FleetError]:
    speech, build_dir = recipe["speech"], survey["folders"]["build_dir"]["path"]
    found = [
        FleetError(f"The build has no speech.{key}.", f"Give it in the recipe, or set deepspeech_{key}.")
        for key in ("source", "library", "exports", "client", "bindings")
        if not speech[key]
    ]
    for key in ("model", "alphabet"):
        if speech[key] and not Path(speech[key]).is_file():
            remedy = "Give a path that is absolute, or relative to the inventory."
            found.append(FleetError(f"deepspeech_{key} is {speech[key]}, which is no file on the controller.", remedy))
    if recipe["cuda"] and not speech["gpu_project"]:
        remedy = "Set deepspeech_cuda=no, or build deepspeech-0.9, which has CUDA."
        found.append(FleetError(f"{recipe['name']} cannot use CUDA: it has no speech.gpu_project.", remedy))
    if not (recipe["virtualenv"] and recipe["python_packages"]):
        cause = "native_client's Makefiles run `pip install`, so the build needs a virtual environment."
        found.append(FleetError(cause, "Leave deepspeech_virtualenv on, and keep numpy in deepspeech_python_packages."))
    if "-L" in f"{build_dir}/{recipe['name']}":
        cause = f"native_client's setup.py would cut the path {build_dir}/work/{recipe['name']} at its '-L'."
        found.append(FleetError(cause, "Choose another build_dir, or rename the recipe's file."))
    return found


def plan_lines(recipe: Recipe) -> list[str]:
    speech = recipe["speech"]
    parts = f"the client {speech['client']}, the Python binding{' and the decoder' if speech['decoder'] else ''}"
    return [
        f"Check that {speech['library']} exports its {len(speech['exports'])} symbols, then link {parts}",
        f"Transcribe upstream's sample with {speech['model']}"
        if speech["model"]
        else "Inference will be untested, since deepspeech_model is not set",
    ]


def _with_swig(recipe: Recipe) -> Recipe:
    """Leaves `swig` empty for the virtual environment's, which is made before anything is compiled."""
    speech, python_packages = recipe["speech"], recipe["python_packages"]
    if not speech["swig"] and any(re.match(r"(?i)swig(?![\w.-])", package) for package in python_packages):
        return recipe
    if not speech["swig"] and python_packages and speech["decoder"] and not decoder_is_target(speech):
        return {**recipe, "python_packages": [*python_packages, _DECODER_SWIG]}
    swig = speech["swig"] or _SYSTEM_SWIG
    packages = recipe["packages"] + ["swig"] * (swig == _SYSTEM_SWIG)
    return {**recipe, "speech": {**speech, "swig": swig}, "packages": packages}


def _artifacts(speech: Facts) -> list[dict[str, str]]:
    places = {
        f"bazel-bin/native_client/{speech['library']}": "lib",
        f"native_client/{speech['client']}": "bin",
        f"native_client/{speech['bindings']}/dist/*.whl": "",
    }
    if decoder_is_target(speech):
        places[f"{DECODER_LINKS}bin/{speech['decoder'][2:].replace(':', '/')}"] = "lib"
    elif speech["decoder"]:
        places[f"native_client/{speech['decoder']}/dist/*.whl"] = ""
    return [{"files": posixpath.normpath(files), "into": into} for files, into in places.items()]


def _controller_file(reference: str, folders: Sequence[Path]) -> str:
    candidates = [(folder / Path(reference).expanduser()).absolute() for folder in folders]
    return next((str(path) for path in candidates if path.is_file()), reference)
