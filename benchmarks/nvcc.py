"""Compiles ggml's CUDA kernels with real nvcc under CMake, with and without the governor, and compares their code."""

from __future__ import annotations

import argparse
import json
import subprocess
from pathlib import Path

from lab import ggml, toolkits

from plugins.module_utils.governor import journal

from .contenders import CMake, Course
from .race import CORES, Race
from .referee import Measurement
from .tables import table
from .traces import NVCC

LIMIT_MB = 600
_KERNELS = [
    "argsort.cu",
    "binbcast.cu",
    "convert.cu",
    "cpy.cu",
    "getrows.cu",
    "mmvf.cu",
    "mmvq.cu",
    "norm.cu",
    "rope.cu",
    "softmax.cu",
    "template-instances/mmq-instance-q4_0.cu",
    "template-instances/mmq-instance-q8_0.cu",
]
_PROJECT = """\
cmake_minimum_required(VERSION 3.18)
project(kernels CXX CUDA)
add_library(kernels OBJECT {kernels})
target_include_directories(kernels PRIVATE {root}/ggml/include {root}/ggml/src {root}/cublas)
target_compile_options(kernels PRIVATE -std=c++17 -O3 -use_fast_math -extended-lambda)
"""
_ABOUT = (
    "ggml's CUDA kernels in llama-cpp-python 0.3.20, compiled one at a time for sm_87 by nvcc {version} and g++ 12 on "
    "x86_64, sampled every 0.5 s. rss_mb is the highest resident memory of nvcc and its tools in each sixteenth of "
    "their CPU time."
)


def configure(folder: Path) -> None:
    root = ggml.sources()
    folder.mkdir(parents=True)
    kernels = " ".join(f"{root}/ggml/src/ggml-cuda/{name}" for name in _KERNELS)
    (folder / "CMakeLists.txt").write_text(_PROJECT.format(root=root, kernels=kernels))
    options = [f"-DCMAKE_CUDA_COMPILER={toolkits.toolkit(toolkits.NEW)}/bin/nvcc", "-DCMAKE_CUDA_ARCHITECTURES=87-real"]
    subprocess.run(["cmake", "-G", "Ninja", *options, "."], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def code_in(folder: Path) -> dict[str, bytes]:
    """The host's and the GPU's. The rest of an object holds the names of nvcc's temporary files."""
    sections = ["--hex-dump=.text", "--hex-dump=.nv_fatbin"]
    return {path.name: subprocess.check_output(["readelf", *sections, path]) for path in folder.rglob("*.cu.o")}


def write_traces(alone: Measurement) -> None:
    units = [json.dumps({"file": one.name, "cpu_seconds": one.cpu_s, "rss_mb": one.rss_mb}) for one in alone.units]
    about = json.dumps(_ABOUT.format(version=toolkits.NEW))
    Path(__file__).with_name(NVCC).write_text(f'{{"about": {about},\n "units": [\n  ' + ",\n  ".join(units) + "\n ]}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", action="store_true", help=f"also write {NVCC} anew")
    arguments = parser.parse_args()
    race, course = Race(Path(".bench/nvcc"), CMake), Course(configure, LIMIT_MB)
    found = {f"fixed-{jobs}": race.measure(f"fixed-{jobs}", course, "fixed", jobs=jobs) for jobs in (1, CORES)}
    if arguments.traces:
        write_traces(found["fixed-1"])
    expected, rows = code_in(race.folder / "fixed-1"), []
    for name, one in {**found, "governed": race.measure("governed", course, "governed")}.items():
        run = journal.read(str(race.folder / name / "state/journal.jsonl"))
        same = sum(code == expected[file] for file, code in code_in(race.folder / name).items())
        ending = f"{one.seconds:.0f} s" if one.finished else f"dies at {one.killed[0][0]:.0f} s"
        evictions = len(run["evictions"]) if run else ""
        rows.append([name, ending, f"{one.peak_mb:.0f} MB", str(evictions), f"{same} of {len(_KERNELS)}"])
    print(table([f"In {LIMIT_MB} MB", "Time", "Peak", "Evictions", "Objects with fixed-1's code"], rows))


if __name__ == "__main__":
    main()
