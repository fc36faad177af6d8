"""Bazel, with the habits of TensorFlow's ./configure."""

from __future__ import annotations

import json
import posixpath
import shlex
from pathlib import Path
from typing import Any

from ...module_utils.cuda.record import LINK
from ...module_utils.engines.bazel.dialect import read_user_flags
from ...module_utils.engines.bazel.pacing import first_heap_mb
from ...module_utils.errors import FleetError
from ...module_utils.governor.profile import Profile
from .. import values
from ..planning import steps
from ..planning.cuda import compute_capability, cudnn_version
from ..planning.model import Step
from ..planning.steps import Site, Tools
from ..recipes.recipe_schema import Recipe, Variables
from ..records import Data
from ..tools.bazel_steps import bazel_for, bazel_tools
from ..tools.toolchain import Facts
from .engine import Engine

_STARTS_BAZEL = ("PATH", "HOME", "USER", "TMPDIR", "LANG", "LC_ALL", "JAVA_HOME", "LD_LIBRARY_PATH")
_SHARE = """load(":share.bzl", "share")

share(
    name = "edgebuild_share",
    targets = {targets},
    turns = @TURNS@,
    of = @OF@,
    testonly = True,
    tags = ["manual"],
)
"""


class Bazel(Engine):
    defaults = {"configure": {}, "configure_creates": ".tf_configure.bazelrc"}
    required = ("targets",)

    def check(self, recipe: Recipe, board: Facts, variable: Variables) -> None:
        bazel_for(recipe, board, variable)

    def tools(self, recipe: Recipe, board: Facts, survey: Facts, variable: Variables) -> Tools:
        has_cache = variable("build_cache_host") or variable("build_cache_url")
        if values.flag(variable("build_together") or False, "build_together") and not has_cache:
            raise FleetError(
                "Under Bazel, build_together needs a cache to share the work through.", "Set build_cache_host."
            )
        return bazel_tools(bazel_for(recipe, board, variable), board, survey, variable)

    def commands(self, recipe: Recipe, site: Site) -> dict[str, str]:
        """Upstream calls a bare `bazel`, and must get this build's."""
        if not posixpath.isabs(bazel := site.tools.program):
            raise FleetError("No Bazel is known.", "Run the bazel role first, or set tensorflow_bazel to a full path.")
        call = f'{shlex.join([bazel, *_startup_flags(recipe, site)])} "$@"'
        kept = " ".join(f'${{{name}+"{name}=${name}"}}' for name in _STARTS_BAZEL)
        lines = [
            "#!/bin/sh",
            # Bazel takes --version only as its sole argument.
            f'[ "$*" = --version ] && exec {shlex.quote(bazel)} --version',
            # configure asks for the version with --batch, for which Bazel puts its whole environment on a command line.
            f'case "$*" in *--batch*" version") exec env -i {kept} {call}\nesac',
            f"exec {call}\n",
        ]
        return {"bazel": "\n".join(lines)}

    def answers(self, recipe: Recipe, board: Facts, site: Site) -> dict[str, str]:
        answers = {"PYTHON_BIN_PATH": site.interpreter, "USE_DEFAULT_PYTHON_LIB_PATH": "1", "TF_NEED_CUDA": "0"}
        if not recipe["cuda"]:
            return answers
        return {
            **answers,
            "TF_NEED_CUDA": "1",
            "CUDA_TOOLKIT_PATH": LINK,
            "CUDNN_INSTALL_PATH": recipe["cudnn_path"] or board["cudnn_path"] or LINK,
            "GCC_HOST_COMPILER_PATH": recipe["compiler"] or "/usr/bin/gcc",
            "TF_CUDA_CLANG": "0",
            "TF_CUDA_COMPUTE_CAPABILITIES": compute_capability(recipe, board),
            "TF_CUDA_VERSION": recipe["cuda_version"],
            "TF_CUDNN_VERSION": cudnn_version(recipe, board).partition(".")[0],
        }

    def configure_steps(self, recipe: Recipe, site: Site, environment: dict[str, str] | None, tree: str) -> list[Step]:
        """Skipped while its inputs are the same: up to TensorFlow 1.0, every configure wipes the build."""
        if environment is None:
            return []
        options: Data = {"creates": [recipe["configure_creates"]], "inputs": [tree, site.tools.program]}
        options.update(after=["source"], own_job=site.state_dir("configure"))
        return [steps.command("configure", "./configure", ["bash", "./configure"], site.source, environment, **options)]

    def fetch_steps(self, recipe: Recipe, site: Site, always: bool) -> list[Step]:
        fixups = [fixup for fixup in recipe["fixups"] if "repository" in fixup]
        options = {"kind": "bazel_fetch", "output_base": f"{site.work}/output", "fixups": fixups, "always": always}
        return [build_step("fetch", recipe, site, **options)]

    def compiler_flags(self, site: Site) -> dict[str, list[str]]:
        uses = {"c": ("--copt", "--conlyopt"), "c++": ("--copt", "--cxxopt"), "link": ("--linkopt",)}
        pairs = [flag.partition("=")[::2] for flag in site.flags]
        return {use: [value for name, value in pairs if name in names] for use, names in uses.items()}

    def graph(self, recipe: Recipe, site: Site) -> Data | None:
        rule = Path(__file__).with_name("rehearsal.bzl").read_text("utf-8")
        return build_step("graph", recipe, site, tool="bazel", rule=rule, output_base=f"{site.work}/output")

    def fetched_fixups(self, recipe: Recipe, site: Site) -> dict[str, list[Data]]:
        found: dict[str, list[Data]] = {}
        for fixup in (fixup for fixup in recipe["fixups"] if "repository" in fixup):
            found.setdefault(f"{site.work}/output/external/{fixup['repository']}", []).append(fixup)
        return found

    def own_memory_mb(self, budget_mb: float, profile: Profile) -> float:
        return max(first_heap_mb(budget_mb), profile.heap_mb)

    def compile_steps(self, recipe: Recipe, site: Site) -> list[Step]:
        read_user_flags(site.flags, recipe["startup_flags"])
        folder, rule = f"{site.source}/edgebuild_share", Path(__file__).with_name("share.bzl").read_text("utf-8")
        texts = {f"{folder}/share.bzl": rule, f"{folder}/BUILD": _SHARE.format(targets=json.dumps(recipe["targets"]))}
        share = {"targets": ["//edgebuild_share"], "flags": [*site.flags, "--nocheck_visibility"], "may_fail": True}
        return [
            steps.place("share-rule", "bazel", texts=texts),
            build_step("share", recipe, site, **share),
            build_step("compile", recipe, site),
        ]


def build_step(name: str, recipe: Recipe, site: Site, **changes: Any) -> Step:
    options = {
        "workspace": site.source,
        "bazel": site.tools.program,
        "startup_flags": _startup_flags(recipe, site),
        "flags": site.flags,
        "targets": recipe["targets"],
        "environment": site.environment,
        "memory_limit_mb": site.builder.memory_limit_mb,
        "services": site.builder.services,
        "toolchain": site.builder.toolchain,
        "may_fail": False,
    }
    return {**steps.step("bazel_build", name, "bazel", **options), **changes}


def _startup_flags(recipe: Recipe, site: Site) -> list[str]:
    folders = [f"--output_user_root={site.builder.build_dir}/bazel", f"--output_base={site.work}/output"]
    return [*folders, *site.tools.startup_flags, *recipe["startup_flags"]]
