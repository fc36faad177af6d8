"""Real SSH hosts and a tiny C++ recipe, with Ansible's default settings: how much a run prints and costs, and
how soon a finished group is installed."""

from __future__ import annotations

import argparse
import resource
import time
from collections.abc import Callable
from pathlib import Path

import lab
from support import gate, miniature, terminal

from .tables import table

_NAMES = ("orin", "nano", "tx2")
# How long the builds are held before the first may end, and the other two at most after that.
_HOLD_S = 90


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _costs(checkout: Path, count: int) -> list[list[str]]:
    rows = []
    with lab.hosts(*(lab.Spec(name, packages=["g++"]) for name in _NAMES[:count])) as hosts:
        # Python compiles a fresh checkout once.
        terminal.run("plan", hosts, checkout=checkout, **miniature.variables())
        for title, playbook in (("plan", "plan"), ("first build", "build"), ("idle rerun", "build")):
            before = _cpu_seconds()
            output = terminal.run(playbook, hosts, checkout=checkout, **miniature.variables())
            counts = count, len(terminal.tasks_in(output)), len(output.splitlines())
            rows.append([title, *map(str, counts), f"{_cpu_seconds() - before:.1f}"])
    return rows


def _happens_within(seconds: float, condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while not (has_happened := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return has_happened


def _delay(checkout: Path) -> str:
    """An install has begun when it has made its folder."""
    specs = [lab.Spec(name, packages=["g++"], vars={"tensorflow_flags": f"--copt=-D{name}"}) for name in _NAMES]
    variables = miniature.variables(
        tensorflow_extra_fixups=[gate.FIXUP], tensorflow_targets="//:libminiature.so //:gate"
    )
    with (
        lab.hosts(*specs) as hosts,
        gate.closed(*hosts),
        terminal.started("build", hosts, "--forks=1", checkout=checkout, **variables) as build,
    ):
        first, *others = hosts

        def installs() -> bool:
            return not first.run("test -e .local/opt/miniature", check=False).returncode

        build.wait_until(lambda: gate.is_reached(first))
        time.sleep(_HOLD_S)
        gate.let_through(first)
        terminal.wait_for_the_job(first, "miniature")
        ended_at, is_alone = time.monotonic(), _happens_within(_HOLD_S, installs)
        if not is_alone:
            gate.let_through(*others)
            build.wait_until(installs)
        seconds = time.monotonic() - ended_at
        gate.let_through(*others)
        build.finish()
    when = "while the others still built" if is_alone else f"only after the others, which were held for {_HOLD_S} s"
    return f"{seconds:.1f} s, {when}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", nargs="?", type=Path, default=lab.REPOSITORY, help="the code to measure")
    checkout = parser.parse_args().checkout.resolve()
    rows = _costs(checkout, 1) + _costs(checkout, len(_NAMES))
    print(table(["Run", "Hosts", "Tasks", "Lines", "Controller's CPU seconds"], rows), flush=True)
    print(f"From a job's end to its install, with forks=1 and three groups: {_delay(checkout)}")


if __name__ == "__main__":
    main()
