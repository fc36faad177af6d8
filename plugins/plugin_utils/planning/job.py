"""From a recipe and a host's facts to the exact commands of one build. Pure."""

from __future__ import annotations

import posixpath
import shlex
from typing import Any

from ...module_utils.cuda.record import LINK
from ...module_utils.errors import FleetError
from ..recipes.python_pins import pins_for
from ..recipes.recipe_schema import Recipe, makes_wheel
from ..recipes.variants import compiler_for, fit_recipe, python_for
from ..tools.toolchain import Facts, compiler_packages, python_system_packages
from . import speech_job
from .cuda import supplied_board
from .key import digest, key_parts, toolchain_id

_STARTS_BAZEL = ("PATH", "HOME", "USER", "TMPDIR", "LANG", "LC_ALL", "JAVA_HOME", "LD_LIBRARY_PATH")
_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_DECOMPRESSORS = {".bz2": ["bzip2"], ".xz": ["xz-utils"], ".zst": ["zstd"]}
STEPS = ("virtualenv", "configure", "fetch", "build", "package", "packer", "wheels")


def makes_virtualenv(recipe: Recipe) -> bool:
    return bool(recipe["virtualenv"] and recipe["python_packages"])


def check_complete(recipe: Recipe, installs: bool = True) -> None:
    for key in ("source", "targets", "artifacts", "smoke_test") if installs else ("source", "targets"):
        if not recipe[key]:
            raise FleetError(f"The build has no {key}.", f"Give `{key}` in the recipe, or set tensorflow_{key}.")


def system_packages(recipe: Recipe, board: Facts, python: Facts | None) -> list[str]:
    """A recipe names Debian's packages. On other systems the user installs their like."""
    if board["package_manager"] != "apt":
        return []
    wheel, suffix = makes_wheel(recipe), posixpath.splitext((recipe["source"] or {"name": ""})["name"])[1]
    for_python = python_system_packages(board, python, wheel, wheel or makes_virtualenv(recipe)) if python else []
    for_compiler = compiler_packages(board, recipe["compiler"])
    return [*recipe["packages"], *for_compiler, *for_python, *_DECOMPRESSORS.get(suffix, [])]


def compute_capability(recipe: Recipe, board: Facts) -> str:
    if capability := recipe["compute_capability"] or board["compute_capability"]:
        return str(capability)
    raise FleetError("The build uses CUDA, but no GPU was found.", "Set tensorflow_compute_capability, such as '5.3'.")


def cudnn_version(recipe: Recipe, board: Facts) -> str:
    if version := recipe["cudnn_version"] or board["cudnn"]:
        return str(version)
    raise FleetError(
        "The build uses CUDA, but cuDNN's headers were not found.",
        "Install cuDNN's -dev package (on a Jetson, cuda_install_jetpack=yes does), or give cuda_cudnn_source.",
    )


def resolve_job(recipe: Recipe, board: Facts, survey: Facts, tools: Facts) -> dict[str, Any]:
    """`tools` has what prepare made: `bazel` and `bazel_environment`."""
    recipe = fit_recipe(recipe, board, survey)
    python = python_for(recipe, survey)
    identity = {"key": digest(key_parts(recipe, board, python)), "toolchain": toolchain_id(recipe, board, python)}
    board = supplied_board(recipe, board)
    build_dir = survey["folders"]["build_dir"]["path"]
    work = f"{build_dir}/work/{recipe['name']}"
    source, virtualenv = f"{work}/source", f"{work}/venv" if makes_virtualenv(recipe) else ""
    base_python = python["path"] if python else ""
    interpreter = f"{virtualenv}/bin/python" if virtualenv else base_python
    cuda, compiler = recipe["cuda_version"], compiler_for(recipe, board)
    # The same in every login, since PATH is part of every action's key.
    path = ":".join([f"{work}/bin", *([f"{virtualenv}/bin"] if virtualenv else []), _SYSTEM_PATH])
    environment = {"PATH": path, **({"CC": compiler} if compiler else {}), **tools["bazel_environment"]}
    version = python["version"] if python else ""
    environment.update(
        {name: text.replace("{python_version}", version) for name, text in recipe["environment"].items()}
    )
    answers = {"PYTHON_BIN_PATH": interpreter, "USE_DEFAULT_PYTHON_LIB_PATH": "1", "TF_NEED_CUDA": "1" if cuda else "0"}
    answers.update(_cuda_answers(recipe, board, cuda, compiler) if cuda else {})
    configure = recipe["configure"] is not False and {**environment, **answers, **recipe["configure"]}
    flags = recipe["flags"] + (recipe["cuda_flags"] if cuda else []) + recipe["extra_flags"]
    startup_flags = [f"--output_user_root={build_dir}/bazel", f"--output_base={work}/output", *recipe["startup_flags"]]
    fixups = [fixup for fixup in recipe["fixups"] if "repository" not in fixup]
    fetched_fixups = [fixup for fixup in recipe["fixups"] if "repository" in fixup]
    job = {
        "work_dir": work,
        "source_dir": source,
        "archive": f"{build_dir}/downloads/{recipe['source']['name']}",
        "source_id": digest([recipe["source"].get("sha256") or recipe["source"]["commit"], recipe["unpack"], fixups]),
        "fixups": fixups,
        "commands": _commands(tools["bazel"], startup_flags, interpreter),
        "python": base_python,
        "virtualenv": virtualenv,
        "python_packages": recipe["python_packages"],
        "environment": configure if configure and recipe["keep_answers"] else environment,
        "configure": configure,
        "bazel": tools["bazel"],
        "startup_flags": startup_flags,
        "flags": [flag.replace("{python_version}", version) for flag in flags],
        "targets": recipe["targets"],
        "package_command": [word.replace("{source}", source) for word in recipe["package_command"]],
    }
    resolved = {
        **{key: recipe[key] for key in ("name", "source", "unpack", "cuda", "configure_creates", "smoke_test")},
        **job,
        **identity,
        # Not in the digest, since it changes nothing that is built.
        "commands": {**job["commands"], "bazel": _with_bare_version(job["commands"]["bazel"])},
        "output_base": f"{work}/output",
        "fetched_fixups": fetched_fixups,
        "pip": _pip(recipe, version, f"{work}/pip"),
        "digest": digest([job, fetched_fixups] if fetched_fixups else job),
        "state_dirs": {step: f"{build_dir}/runs/{recipe['name']}-{step}" for step in STEPS},
        "artifacts": recipe["artifacts"],
        "test_data": [],
        "wheels": [artifact for artifact in recipe["artifacts"] if artifact["files"].endswith(".whl")],
        "python_requirements": recipe["python_requirements"],
        "smoke_environment": {"EDGEBUILD_EXPECT_GPU": "1" if cuda else "0"},
    }
    if recipe["speech"]:
        return speech_job.extend_job(resolved, recipe, board, survey)
    return resolved


def _pip(recipe: Recipe, python_version: str, folder: str) -> dict[str, Any]:
    """Through the environment, these also reach the pip that installs a package's own build requirements."""
    environment: dict[str, str] = {}
    if pins := pins_for(recipe, python_version):
        environment["EDGEBUILD_PINS"] = " ".join(pins)
    if recipe["python_constraints"]:
        environment["PIP_CONSTRAINT"] = f"{folder}/constraints.txt"
    if recipe["python_downloads"]:
        environment.update(PIP_FIND_LINKS=folder, PIP_NO_INDEX="1")
    return {
        "folder": folder,
        "constraints": "".join(f"{line}\n" for line in recipe["python_constraints"]),
        "downloads": recipe["python_downloads"],
        "environment": environment,
    }


def _cuda_answers(recipe: Recipe, board: Facts, cuda: str, compiler: str) -> dict[str, str]:
    return {
        "CUDA_TOOLKIT_PATH": LINK,
        "CUDNN_INSTALL_PATH": recipe["cudnn_path"] or board["cudnn_path"] or LINK,
        "GCC_HOST_COMPILER_PATH": compiler or "/usr/bin/gcc",
        "TF_CUDA_CLANG": "0",
        "TF_CUDA_COMPUTE_CAPABILITIES": compute_capability(recipe, board),
        "TF_CUDA_VERSION": cuda,
        "TF_CUDNN_VERSION": cudnn_version(recipe, board).partition(".")[0],
    }


def _commands(bazel: str, startup_flags: list[str], python: str) -> dict[str, str]:
    """Scripts for the front of PATH. Upstream calls a bare `bazel` and `python`, and must get this build's."""
    if not posixpath.isabs(bazel):
        raise FleetError("No Bazel is known.", "Run the bazel role first, or set tensorflow_bazel to a full path.")
    # Bazel takes --version only as its sole argument.
    version = f'[ "$*" = --version ] && exec {shlex.quote(bazel)} --version\n'
    scripts = {"bazel": f'#!/bin/sh\n{version}exec {shlex.join([bazel, *startup_flags])} "$@"\n'}
    return {**scripts, "python": f'#!/bin/sh\nexec {shlex.quote(python)} "$@"\n'} if python else scripts


def _with_bare_version(script: str) -> str:
    """configure asks for the version with --batch, for which Bazel puts its whole environment on a command line."""
    start, _, call = script.partition("\nexec ")
    kept = " ".join(f'${{{name}+"{name}=${name}"}}' for name in _STARTS_BAZEL)
    return f'{start}\ncase "$*" in *--batch*" version") exec env -i {kept} {call}esac\nexec {call}'
