"""Large results over real SSH, with Ansible's default settings: an install against `tar` through `ssh`, and what
checking them adds to an idle rerun."""

from __future__ import annotations

import argparse
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import lab
from support import hello
from support.site import Site, installed_copy

from .tables import table

# How many files of how many bytes.
_RESULTS = {"one tiny file": (1, 1), "5,000 files of 10 kB": (5000, 10_000), "one file of 1 GB": (1, 1 << 30)}
_MAKEFILE = "all:\n\tmkdir data; head -c {total} /dev/urandom | split -a 4 -b {size} - data/\n"


def _seconds(work: Callable[[], object]) -> float:
    os.sync()
    start = time.monotonic()
    work()
    return time.monotonic() - start


def _measure(site: Site, count: int, size: int, rounds: int) -> list[float]:
    """The medians of an install, of tar, of an idle rerun and of status.yml."""
    builder, host = site.hosts
    source = hello.archive({"Makefile": _MAKEFILE.format(total=count * size, size=size)})
    site.release(f"{count}x{size}", source=source, artifacts=[{"files": "data"}])
    (site.folder / "check.py").write_text("")
    site.run("build", f"--limit={builder.name}")
    [entry] = site.folder.glob(f"store/versions/app/{count}x{size}+*")
    # An install ends on the disk, so tar's does too.
    ssh = shlex.join([*host.ssh_argv(), "mkdir copy && tar -xC copy && sync"])
    works = (
        lambda: site.run("install", f"--limit={host.name}"),
        lambda: subprocess.run(f"tar -cC {entry} data | {ssh}", shell=True, check=True),
        lambda: site.run("build", f"--limit={host.name}"),
        lambda: site.run("status", f"--limit={host.name}"),
    )
    times = []
    for dummy in range(rounds):
        host.run("rm -rf .local/opt copy")
        times.append([_seconds(work) for work in works])
    builder.run("rm -rf .local/opt edgebuild")
    return [statistics.median(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds, rows = parser.parse_args().rounds, []
    with tempfile.TemporaryDirectory() as scratch, lab.hosts(hello.builder("builder"), lab.Spec("board")) as hosts:
        site = Site(Path(scratch, "site"), installed_copy(Path(scratch)), hosts)
        site.settings = {}
        measured = {title: _measure(site, *shape, rounds) for title, shape in _RESULTS.items()}
    fixed, dummy, idle, dummy = measured["one tiny file"]
    for title, (install, tar, rerun, status) in measured.items():
        figures = (install, install - fixed, tar, (install - fixed) / tar, rerun, rerun - idle, status)
        rows.append([title, *(f"{figure:.2f}" for figure in figures)])
    headings = ["Result", "Install", "Less the fixed cost", "tar", "Ratio", "Idle rerun", "Added", "status.yml"]
    print(table(headings, rows))


if __name__ == "__main__":
    main()
