"""The CPU time of a build's compiles on one machine: for itself, in a copy of its own kind, and for an ARM board.

The contenders run at the same time, so that the machine's drifting speed touches them alike.
"""

from __future__ import annotations

import argparse
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import lab
from lab import ggml
from support import arm_board, projects, terminal, whole

from .race import Race
from .tables import table

_NATIVE, _DIRECT, _CROSS, _EMULATED = "native", "in a copy, directly", "ARM, with cross tools", "ARM, all emulated"
_EVERY = 16
_EMULATE_ALL = 'for one in $(find edgebuild -name "*.emulated"); do mv $one ${one%.emulated}; done'
_FORGET = r"find . -name sandbox -prune -o -type f -regex '.*/work/.*\(\.o\|/ccache/./.*\)' -exec rm -f {} +"
_BUILD = """cc_library(
    name = "ggml",
    srcs = glob(["src/*.c", "src/*.cpp", "src/**/*.h", "include/*.h"]),
    copts = ["-Iinclude", "-Isrc", "-D_GNU_SOURCE", "-w", "-DGGML_VERSION=__DATE__", "-DGGML_COMMIT=__DATE__"],
    linkstatic = True,
)
"""
_TOOLS = ["g++", "make", "ccache", "cmake", "ninja-build", "bazel-bootstrap"]


def _cpu_s(host: lab.Host) -> float:
    """Of all its jobs that have ended, since the host's first process has reaped them."""
    fields = host.run("cat /proc/1/stat").stdout.rpartition(") ")[2].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


class Contender:
    def __init__(self, name: str, board: lab.Host, machine: lab.Host) -> None:
        self.name, self.machine = name, machine
        variables = {"build_store": str(machine.folder / "store"), "build_on": machine.name * (board is not machine)}
        self._hosts = [terminal.alias(board, "board", **variables), *[machine] * (board is not machine)]

    def play(self, playbook: str, variables: dict[str, Any], *arguments: str) -> None:
        terminal.run(playbook, self._hosts, "--limit", "board", *arguments, **variables)

    def prepare(self, variables: dict[str, Any]) -> None:
        """The copy, the layer and the configured tree, without any object."""
        self.play("rehearse", variables)
        self.machine.run(_FORGET + f"; {_EMULATE_ALL}" * (self.name == _EMULATED))

    def measure(self, variables: dict[str, Any]) -> float:
        before = _cpu_s(self.machine)
        self.play("build", variables, "--tags", "prepare,build")
        return _cpu_s(self.machine) - before


def _race(contenders: list[Contender], variables: dict[str, Any]) -> dict[str, float]:
    with ThreadPoolExecutor(len(contenders)) as pool:
        list(pool.map(lambda one: one.prepare(variables), contenders))
        seconds = pool.map(lambda one: one.measure(variables), contenders)
        return {one.name: found for one, found in zip(contenders, seconds, strict=True)}


def _llama(contenders: list[Contender], is_whole: bool) -> dict[str, float]:
    variables = {**whole.CASES["llama-cpp"].variables(), "llama_cpp_extra_flags": [], "build_memory_limit": ""}
    if is_whole:
        return _race([one for one in contenders if one.name != _EMULATED], variables)
    contenders[0].play("rehearse", variables)
    listed = contenders[0].machine.run("ninja -C edgebuild/work/llama*/build -t inputs all").stdout.split()
    units = [name for name in listed if name.endswith(".o") and "/arch/" not in name and "amx" not in name]
    sample = {"llama_cpp_targets": units[::_EVERY], "llama_cpp_artifacts": [{"files": "build.ninja", "into": ""}]}
    return _race(contenders, {**variables, **sample})


def _bazel(contenders: list[Contender]) -> dict[str, float]:
    """ggml's base library, under Debian's Bazel."""
    folder = Path(".bench/build-on").resolve()
    shutil.copytree(ggml.sources() / "ggml", folder / "ggml", dirs_exist_ok=True)
    keys = {"targets": ["//:ggml"], "configure": False, "flags": ["-c", "opt", "--cxxopt=-std=c++17"]}
    keys.update(bazel_version=arm_board.BAZEL["bazel_version"])
    files, artifacts = {"WORKSPACE": "", "BUILD": _BUILD}, [{"files": "bazel-bin/libggml.a", "into": "lib"}]
    recipe = projects.recipe(folder, "ggml", "bazel", files, artifacts=artifacts, **keys)
    two = [one for one in contenders if one.name in (_NATIVE, _CROSS)]
    return _race(two, {"build_recipe": recipe, **arm_board.BAZEL})


def main() -> None:
    ways: dict[str, Any] = {
        "sample": partial(_llama, is_whole=False),
        "bazel": _bazel,
        "whole": partial(_llama, is_whole=True),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(ways), help=f"of {', '.join(ways)}")
    parts, race = parser.parse_args().parts, Race(Path(".bench/build-on"))
    machines = [lab.Spec(f"machine{at}") for at in range(3)]
    with lab.hosts(lab.Spec("x86", packages=_TOOLS), arm_board.spec(), *machines) as (x86, arm, *others):
        arm_board.set_bazel_up(x86)
        arm.spec.vars["build_on_paths"] = arm_board.set_bazel_up(arm)
        pairs = zip((_NATIVE, _DIRECT, _CROSS, _EMULATED), (x86, x86, arm, arm), (x86, *others), strict=True)
        contenders = [Contender(*pair) for pair in pairs]
        for part in parts:
            found = race.keep(part, partial(ways[part], contenders))
            rows = [[name, f"{seconds:.0f} s", f"{seconds / found[_NATIVE]:.2f}x"] for name, seconds in found.items()]
            print(table([part, "CPU time", "Against native"], rows), flush=True)


if __name__ == "__main__":
    main()
