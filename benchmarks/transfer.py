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


def _build(site: Site, count: int, size: int) -> None:
    source = hello.archive({"Makefile": _MAKEFILE.format(total=count * size, size=size)})
    site.release("1", source=source, artifacts=[{"files": "data"}])
    (site.folder / "check.py").write_text("")
    site.run("build", "--limit=builder")
    site.hosts[0].run("rm -rf .local/opt edgebuild")


def _measure(site: Site) -> list[float]:
    """An install, tar, an idle rerun and status.yml."""
    host, [entry] = site.hosts[1], site.folder.glob("store/versions/app/*")
    # An install ends on the disk, so tar's does too.
    # It opens its own connection, as it does when typed.
    ssh = shlex.join(["ssh", "-oControlPath=none", *host.ssh_argv()[1:], "mkdir copy && tar -xC copy && sync"])
    works = (
        lambda: site.run("install", "--limit=board"),
        lambda: subprocess.run(f"tar -cC {entry} data | {ssh}", shell=True, check=True),
        lambda: site.run("build", "--limit=board"),
        lambda: site.run("status", "--limit=board"),
    )
    host.run("rm -rf .local/opt copy")
    return [_seconds(work) for work in works]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--small", action="store_true", help="leave out the file of 1 GB")
    options, rows = parser.parse_args(), []
    rounds, titles = options.rounds, list(_RESULTS)[: 2 if options.small else None]
    with tempfile.TemporaryDirectory() as scratch, lab.hosts(hello.builder("builder"), lab.Spec("board")) as hosts:
        collections = installed_copy(Path(scratch))
        sites = {title: Site(Path(scratch, str(at)), collections, hosts) for at, title in enumerate(titles)}
        for title, site in sites.items():
            site.settings = {}
            _build(site, *_RESULTS[title])
        # In turns, so that a slow minute of the machine hits all alike.
        times = [{title: _measure(site) for title, site in sites.items()} for dummy in range(rounds)]
    measured = {
        title: list(map(statistics.median, zip(*(one[title] for one in times), strict=True))) for title in sites
    }
    fixed, dummy, idle, dummy = measured["one tiny file"]
    for title, (install, tar, rerun, status) in measured.items():
        figures = (install, install - fixed, tar, (install - fixed) / tar, rerun, rerun - idle, status)
        rows.append([title, *(f"{figure:.2f}" for figure in figures)])
    headings = ["Result", "Install", "Less the fixed cost", "tar", "Ratio", "Idle rerun", "Added", "status.yml"]
    print(table(headings, rows))


if __name__ == "__main__":
    main()
