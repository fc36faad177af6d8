"""Builds the named cases of tests/support/whole.py with build.yml, or else all, and prints their figures.

A case's hosts stay until it has passed, so the same command continues an attempt that was stopped.
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import time

import lab
from lab import groups
from support.meter import processes_of, resident_mb
from support.whole import CASES, Case, objects_on


def start_hosts(group: str, case: Case) -> list[lab.Host]:
    if not (hosts := groups.members(group)):
        case.set_up(hosts := groups.up(group, case.specs()))
    for host in hosts:
        if host.run("true", check=False).returncode:
            host.boot()
    return hosts


def build(name: str, case: Case) -> bool:
    """Each run's time and peak memory are added to runs.jsonl."""
    group, folder = f"whole-{name}", groups.group_folder(f"whole-{name}")
    hosts, (pattern, enough) = start_hosts(group, case), case.enough
    inventory = lab.write_inventory(folder / "hosts.yml", hosts)
    argv = [
        "ansible-playbook",
        str(lab.REPOSITORY / "build.yml"),
        "-i",
        str(inventory),
        "-e",
        json.dumps(case.variables()),
    ]
    began, peak_mb, is_enough = time.monotonic(), 0.0, False
    with subprocess.Popen(argv, env=lab.environment(), stdin=subprocess.DEVNULL, start_new_session=True) as run:
        while run.poll() is None and not is_enough:
            time.sleep(2)
            peak_mb = max(
                peak_mb, resident_mb(processes_of(f"/home/builder/edgebuild/work/{case.family}"), case.memory_limit_mb)
            )
            if is_enough := 0 < enough <= len(objects_on(hosts[0], pattern)):
                os.killpg(run.pid, signal.SIGKILL)
    figures = {"status": run.returncode, "seconds": round(time.monotonic() - began), "peak_mb": round(peak_mb)}
    with (folder / "runs.jsonl").open("a") as runs:
        runs.write(json.dumps(figures) + "\n")
    objects, kernels = objects_on(hosts[0]), set(objects_on(hosts[0], r"\.cu\.o$"))
    print((folder / "runs.jsonl").read_text(), end="")
    repeated = len(objects) - len(set(objects))
    print(f"{name}: {len(set(objects))} compiles, {len(kernels)} of them by nvcc, and {repeated} repeated")
    # Without a GPU, a CUDA build must fail its smoke test, and only that.
    is_stored = any(folder.glob("store/*/manifest.json"))
    if has_passed := is_enough or (is_stored if case.has_cuda else run.returncode == 0):
        for host in hosts:
            host.power_cut()
    return has_passed


if __name__ == "__main__":
    failed = [name for name in sys.argv[1:] or CASES if not build(name, CASES[name])]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
