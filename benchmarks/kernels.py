"""A workspace for Bazel and Ninja of real TensorFlow 2.14.1 kernels, compiled against the published wheel's headers."""

from __future__ import annotations

import shutil
from pathlib import Path

import lab.kernels

from .traces import traced_units

# These take as long as the other 54 together, as the big ones do among all traced kernels.
_BIG = ["pad_op.cc", "cwise_op_maximum.cc", "cwise_op_equal_to_1.cc"]
_MIDDLING = ["reduction_ops_sum.cc", "padding_fifo_queue.cc", "cwise_op_left_shift.cc"]
_HEADERS = 'cc_library(name = "headers", hdrs = glob(["include/**"]), includes = ["include"])'
_KERNEL = 'cc_library(name = "{name}", srcs = ["{name}.cc"], deps = [":headers"], copts = {flags}, linkstatic = True)'
_FLAGS = ["-std=c++17", "-O2", "-w"]
# With the compiler's whole path, as CMake writes it.
_NINJA_RULE = "rule cxx\n  command = $$GATE /usr/bin/g++ {} -o $out -c $in"


def quickest(count: int) -> list[str]:
    return [unit.name for unit in sorted(traced_units(), key=lambda unit: unit.cpu_s)[:count]]


def full_set() -> list[str]:
    return quickest(54) + _MIDDLING + _BIG


def short_set() -> list[str]:
    return quickest(12) + _MIDDLING[:2]


def write_workspace(folder: Path, kernels: list[str]) -> None:
    inputs = lab.kernels.sources()
    folder.mkdir(parents=True)
    (folder / "WORKSPACE").touch()
    (folder / "include").symlink_to(inputs / "include")
    for kernel in kernels:
        shutil.copy(inputs / "kernels" / kernel, folder)
    rules = [_KERNEL.format(name=Path(kernel).stem, flags=_FLAGS) for kernel in kernels]
    (folder / "BUILD").write_text("\n".join([_HEADERS, *rules, ""]))
    _write_ninja(folder, sorted(kernels), [*_FLAGS, "-isystem", "include"])


def write_short_compiles(folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    sources = [f"short{number}.cpp" for number in range(count)]
    for source in sources:
        (folder / source).write_text(f"int {Path(source).stem}() {{ return 1; }}\n")
    (folder / "WORKSPACE").touch()
    (folder / "BUILD").write_text('cc_library(name = "short", srcs = glob(["*.cpp"]), linkstatic = True)\n')
    _write_ninja(folder, sources, [])


def _write_ninja(folder: Path, sources: list[str], flags: list[str]) -> None:
    edges = [f"build {Path(source).stem}.o: cxx {source}" for source in sources]
    (folder / "build.ninja").write_text("\n".join([_NINJA_RULE.format(" ".join(flags)), *edges, ""]))
