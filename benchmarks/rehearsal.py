"""Sets the rehearsal's estimates against the clock, and measures what it adds to a build of TensorFlow's framework."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import lab
from support import terminal, whole

COMPILING = ("rehearsal", "ninja", "bazel")
_SECONDS = {"s": 1, "min": 60, "h": 3600}


def follow(host: lab.Host, variables: dict[str, Any], until: str = "") -> tuple[Counter[str], str]:
    """Runs build.yml to its end, or `until` its job reaches that step. Gives each step's seconds, and the output."""
    seconds, step, looked_at = Counter[str](), "", time.monotonic()
    with terminal.started("build", [host], **variables) as running:
        while "\nFLEET " not in running.output and not (until and step == until):
            time.sleep(0.25)
            for path in runs_of(host).glob("*-build/progress.json"):
                with suppress(ValueError, KeyError):
                    step = json.loads(path.read_text())["step"]
            seconds[step] += (now := time.monotonic()) - looked_at  # type: ignore[assignment]
            looked_at = now
        return seconds, running.output if until else running.finish()


def runs_of(host: lab.Host) -> Path:
    return Path(host.folder, "upper/home/builder/edgebuild/runs")


def estimate_in(output: str, start: str) -> float:
    found = re.search(start + r"The whole compile takes (?:about|very roughly) ([\d.]+) (\w+)", output)
    return float(found[1]) * _SECONDS[found[2]] if found else float("nan")


def compare(name: str, spec: lab.Spec, variables: dict[str, Any], tight: str) -> None:
    """Each run has a fresh host. The later ones have the first one's profile."""
    every = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as scratch:
        runs = [
            (every, variables["build_memory_limit"]),
            (every, tight),
            ({min(every)}, variables["build_memory_limit"]),
        ]
        for number, (cores, limit) in enumerate(runs):
            store = Path(scratch, str(number))
            if number:
                shutil.copytree(Path(scratch, "0/profiles"), store / "profiles")
            os.sched_setaffinity(0, cores)
            with lab.hosts(spec) as (host,):
                os.sched_setaffinity(0, every)
                seconds, output = follow(host, {**variables, "build_store": store, "build_memory_limit": limit})
            took = sum(seconds[step] for step in COMPILING)
            planned, rehearsed = (estimate_in(output, start) for start in (r"\n +", "estimate: "))
            print(
                f"{name}, {len(cores)} core(s), {limit}, {'with' if number else 'no'} profile: {took:.0f} s. "
                f"The rehearsal said {rehearsed:.0f} ({rehearsed / took - 1:+.0%}), "
                f"the plan {planned:.0f} ({planned / took - 1:+.0%}).",
                flush=True,
            )


def llama() -> None:
    case = whole.CASES["llama-cpp"]
    with tempfile.TemporaryDirectory() as folder:
        (recipe := Path(folder, "llama.yml")).write_text("extends: llama-cpp-f5e6915\nmemory: 500M\n")
        compare("llama.cpp", case.specs()[0], {**case.variables(), "build_recipe": recipe}, "900M")


def tflite() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (recipe := Path(folder, "tflite.yml")).write_text("extends: tflite-2.14\nmemory: 500M\n")
        compare(
            "TensorFlow Lite", whole.tensorflow_host(), {**whole.tflite_variables(), "build_recipe": recipe}, "1500M"
        )


def cost() -> None:
    """The compiles that it runs are the build's own, so only the rest of its time is added."""
    with whole.framework_host() as host:
        seconds = follow(host, whole.framework_variables(), until="bazel")[0]["rehearsal"]
        units = json.loads((runs_of(host) / "framework-build/profile.json").read_text())["units"]
    kept_s = sum(unit["cpu_s"] for unit in units.values()) / len(os.sched_getaffinity(0))
    print(f"The framework's rehearsal took {seconds:.0f} s, of which {kept_s:.0f} s ran {len(units)} of its units.")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("llama", "tflite", "cost"):
        {"llama": llama, "tflite": tflite, "cost": cost}[part]()
