"""One host against two, with one core each: build.yml, and the plain engines beside it. Run it on an idle machine."""

from __future__ import annotations

import os
import shutil
import time
from functools import partial
from pathlib import Path

import lab
import lab.kernels
from support import projects, terminal

from plugins.module_utils.governor.profile import loads

from . import kernels
from .race import Race
from .shares import free_port
from .tables import table

_KERNELS = kernels.quickest(24)
_CORES = sorted(os.sched_getaffinity(0))[:2]
_MAKEFILE = """all: $(patsubst %.cc,%.o,$(wildcard *.cc))
%.o: %.cc
\t$(PREFIX) g++ -std=c++17 -O2 -w -isystem {include} -c $< -o $@
"""
# Each has a network of its own, since icecream's daemons call out for a scheduler.
_ENGINES = {
    "distcc": """
        taskset -c $2 distccd --daemon --no-detach --listen=127.0.0.1 --allow=127.0.0.1 --jobs=1 --nice=0 &
        export DISTCC_DIR=$PWD DISTCC_HOSTS='127.0.0.1/1 localhost/1' DISTCC_PAUSE_TIME_MSEC=100 PREFIX=distcc
    """,
    "icecream": """
        export ICECC_TESTS=1 ICECC_TEST_SOCKET=$PWD/builder PREFIX=icecc
        icecc-scheduler -u nobody &
        sleep 1
        taskset -c $1 iceccd -s localhost -N builder -m 1 -p 10245 -u nobody -b /tmp/builders --no-remote --nice 0 &
        ICECC_TEST_SOCKET=$PWD/helper taskset -c $2 iceccd -s localhost -N helper -m 1 -p 10246 -u nobody \\
            -b /tmp/helpers --nice 0 &
        ICECC_VERSION=$PWD/$(icecc-create-env /usr/bin/g++ 5>&1 > /dev/null) && export ICECC_VERSION
    """,
}


def _sources() -> dict[str, str]:
    inputs = lab.kernels.sources()
    files = {name: (inputs / "kernels" / name).read_text() for name in _KERNELS}
    return {**files, "Makefile": _MAKEFILE.format(include=inputs / "include")}


def with_the_playbook(folder: Path, count: int) -> dict[str, float]:
    """The CPU seconds of each unit that the builder has compiled itself, and under "" the seconds of its whole job."""
    recipe = projects.recipe(
        folder, "kernels", "make", _sources(), ccache=False, artifacts=[{"files": "*.o", "into": ""}]
    )
    usual = {"packages": ["g++", "make", "distcc"], "binds": [lab.kernels.sources()]}
    specs = [lab.Spec(f"host{at}", vars={"build_together_port": free_port()}, **usual) for at in range(count)]
    with lab.hosts(*specs) as hosts:
        for host, core in zip(hosts, _CORES, strict=False):
            host.run(f"for pid in $(pgrep sshd); do taskset -cp {core} $pid; done", root=True, check=False)
        terminal.run("build", hosts, "--skip-tags", "install", build_recipe=recipe, build_together="yes")
        job = "edgebuild/runs/kernels-build"
        curves = loads(hosts[0].run(f"cat {job}/profile.json").stdout).curves
        began, ended = map(float, hosts[0].run(f"stat -c %.3Y {job}/running.lock {job}/journal.jsonl").stdout.split())
        return {"": ended - began, **{unit: curve.cpu_s for unit, curve in curves.items() if unit.endswith(".o")}}


def with_an_engine(folder: Path, engine: str) -> float:
    """Plain make, with a job for each host."""
    lab.require("distcc", "icecc", "iproute2")
    shutil.rmtree(folder, ignore_errors=True)
    projects.write(folder, _sources())
    timed = "sleep 10; date +%s.%N > began; taskset -c $1 make -j2"
    script = f"ip link set lo up; mount --bind . /tmp; cd /tmp; chmod 1777 .\n{_ENGINES[engine]}\n{timed}"
    alone = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child"]
    lab.cache.call(*alone, "sh", "-ec", script, "sh", *_CORES, cwd=folder)
    return time.time() - float((folder / "began").read_text())


def main() -> None:
    race = Race(Path(".bench/together"))
    rows = []
    for name in ("first", "second"):
        one, two = (race.keep(f"{name}-{n}", partial(with_the_playbook, race.folder / name, n)) for n in (1, 2))
        shared = set(one).intersection(two) - {""}
        slowing = sum(two[unit] for unit in shared) / sum(one[unit] for unit in shared)
        speed_ups = [f"{one[''] / two[''] * factor:.2f}x" for factor in (1, slowing)]
        rows += [["one host", f"{one['']:.0f} s", "", ""], ["two hosts", f"{two['']:.0f} s", *speed_ups]]
    for engine in ("distcc", "icecream"):
        seconds = race.keep(engine, partial(with_an_engine, race.folder / engine, engine))
        rows.append([f"two hosts, {engine} alone", f"{seconds:.0f} s", f"{one[''] / seconds:.2f}x", ""])
    print(table([f"{len(_KERNELS)} kernels", "Time", "Speed-up", "At equal compiler speed"], rows))


if __name__ == "__main__":
    main()
