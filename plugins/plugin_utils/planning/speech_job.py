"""From a speech recipe and its TensorFlow job to the commands that link the client and the bindings. Pure."""

from __future__ import annotations

import posixpath
import re
import shlex
from typing import Any

from ...module_utils.cuda.record import LINK
from ...module_utils.cuda.unpack import library_folder
from ..recipes.recipe_schema import Recipe
from ..tools.toolchain import Facts
from . import speech
from .key import digest

Job = dict[str, Any]

# Bazel and pip run git too, so every other use goes to the next git on PATH.
_GIT = """#!/bin/sh
if [ "$1" = describe ]; then
    [ "$(pwd -P)" = "$(cd {tensorflow} && pwd -P)" ] && exec echo {tensorflow_label}
    case $(pwd -P)/ in "$(cd {speech} && pwd -P)"/*) exec echo {speech_label} ;; esac
fi
exec "$(PATH={later_path}; command -v git || echo /usr/bin/git)" "$@"
"""


def extend_job(job: Job, fitted: Recipe, board: Facts, survey: Facts) -> Job:
    if problems := speech.problems(fitted, survey):
        raise problems[0]
    settings, work = fitted["speech"], job["work_dir"]
    tree = f"{work}/speech"
    source_id = digest([_pin(settings["source"]), settings["fixups"]])
    swig = settings["swig"] or f"{job['virtualenv']}/bin/swig"
    commands = {"git": _git_command(job, settings, tree), "swig": _swig_command(swig)}
    inputs = digest([source_id, commands, job["python"], job["python_packages"]])
    steps = {
        name: {**step, "chdir": posixpath.normpath(f"{tree}/native_client/{step['chdir']}"), "digest": inputs}
        for name, step in _make_steps(job, settings, board["architecture"]).items()
    }
    decoder_library = _decoder_library(settings) if speech.decoder_is_target(settings) else None
    uploads = {
        key: {"src": settings[key], "dest": f"{work}/{key}/{posixpath.basename(settings[key])}"}
        for key in ("model", "alphabet")
        if settings[key]
    }
    runs = job["state_dirs"]["build"].removesuffix("build")
    return {
        **job,
        "speech": {
            **{key: settings[key] for key in ("source", "fixups", "exports")},
            "archive": f"{posixpath.dirname(job['archive'])}/speech-{settings['source']['name']}",
            "source_dir": tree,
            "source_id": source_id,
            "library": f"{job['source_dir']}/bazel-bin/native_client/{settings['library']}",
            "steps": steps,
            "decoder_library": decoder_library,
            "uploads": list(uploads.values()),
        },
        "test_data": [
            {"files": "../speech/data/alphabet.txt", "into": "data"},
            {"files": "../speech/data/smoke_test/LDC93S1.*", "into": "data/smoke_test"},
        ],
        "commands": {**job["commands"], **commands},
        "digest": digest([job["digest"], steps, decoder_library]),
        "state_dirs": {**job["state_dirs"], **{name: runs + name for name in ("client", "bindings", "decoder")}},
        "smoke_environment": {
            **job["smoke_environment"],
            "EDGEBUILD_SPEECH_CLIENT": settings["client"],
            "EDGEBUILD_SPEECH_DATA": f"{tree}/data",
            **{f"EDGEBUILD_SPEECH_{key.upper()}": upload["dest"] for key, upload in uploads.items()},
        },
    }


def _make_steps(job: Job, settings: Facts, architecture: str) -> dict[str, Facts]:
    """Variables go on make's command line: the Makefiles ignore most of them in the environment."""
    shared = {"TARGET": "host", "TFDIR": job["source_dir"], **_compilers(job["environment"].get("CC", ""))}
    # With a bin/swig in SWIG_ROOT, no x86-64 SWIG is downloaded. /usr would put the system's python first on PATH.
    wheel = {"SWIG_ROOT": job["work_dir"], "PYTHON_PLATFORM_NAME": f"--plat-name linux_{architecture}"}
    # Upstream links SoX statically, or from a build of its own.
    sox = {"SOX_CFLAGS": "", "SOX_LDFLAGS": "-lsox"}
    cuda = _cuda_libraries(architecture) if job["cuda"] else {}
    project = {"SETUP_FLAGS": f"--project_name {settings['gpu_project']}"} if job["cuda"] else {}

    def step(folder: str, goals: list[str], creates: str, variables: Facts, links_library: bool = True) -> Facts:
        assignments = _assignments({**shared, **variables}, settings["make_variables"])
        argv = ["make", *goals, *assignments]
        return {"chdir": folder, "argv": argv, "creates": [creates], "links_library": links_library}

    client, finds_library = settings["client"], r"-Wl,-rpath,\$$ORIGIN/../lib"
    linking = {**cuda, "EXTRA_LDFLAGS": f"{cuda.get('EXTRA_LDFLAGS', '')} {finds_library}".strip()}
    steps = {
        # Its rule does not depend on the library.
        "client": step(".", ["--always-make", client], client, sox | linking),
        # Without the clean, the wheel would keep the library of an earlier build.
        "bindings": step(settings["bindings"], ["bindings-clean", "bindings"], "dist/*.whl", wheel | cuda | project),
    }
    if settings["decoder"] and not speech.decoder_is_target(settings):
        steps["decoder"] = step(settings["decoder"], ["bindings"], "dist/*.whl", wheel, links_library=False)
    return steps


def _assignments(variables: Facts, given: Facts) -> list[str]:
    """A user's EXTRA_ variable adds to ours, which the link needs. Any other replaces."""
    added = {name: f"{variables[name]} {given[name]}" for name in given if name in variables and "EXTRA_" in name}
    return [f"{name}={value}" for name, value in {**variables, **given, **added}.items()]


def _cuda_libraries(architecture: str) -> dict[str, str]:
    """The stub stands in for the driver's library in the link, and is on no path at run time."""
    folder = f"{LINK}/{library_folder(architecture)}"
    # setup.py cuts the first at -L and the second at -l, so the two must stay apart.
    return {"EXTRA_LDFLAGS": f"-L{folder} -L{folder}/stubs", "EXTRA_LIBS": "-lcudart -lcuda"}


def _decoder_library(settings: Facts) -> Facts:
    """In an output folder of its own: otherwise it and the library would undo each other's work on every run."""
    apart = ["--platform_suffix=decoder", f"--symlink_prefix={speech.DECODER_LINKS}"]
    return {"targets": [settings["decoder"]], "flags": settings["decoder_flags"] + apart}


def _compilers(gcc: str) -> dict[str, str]:
    folder, name = posixpath.split(gcc)
    cxx = re.sub(r"(?<![a-z])g?cc(?![a-z])", "g++", name).replace("clang", "clang++")
    return {"CC": gcc, "CXX": posixpath.join(folder, cxx)} if gcc else {}


def _git_command(job: Job, settings: Facts, tree: str) -> str:
    """Upstream stamps its versions with `git describe`, which fails without history. The pins answer instead."""
    words = {
        "tensorflow": job["source_dir"],
        "tensorflow_label": f"{settings['tensorflow_describe'] or 'untagged'}-g{_pin(job['source'])[:7]}",
        "speech": tree,
        "speech_label": f"{settings['describe'] or 'untagged'}-g{_pin(settings['source'])[:7]}",
        "later_path": ":".join(
            part for part in job["environment"]["PATH"].split(":") if part != f"{job['work_dir']}/bin"
        ),
    }
    return _GIT.format(**{name: shlex.quote(word) for name, word in words.items()})


def _swig_command(swig: str) -> str:
    """The Makefiles point SWIG_LIB into their own download; without it, a SWIG finds its own library."""
    return f'#!/bin/sh\nunset SWIG_LIB\nexec {shlex.quote(swig)} "$@"\n'


def _pin(source: Facts) -> str:
    return str(source.get("commit") or source["sha256"])
