"""Watches a contender from outside, and keeps it under the limit as a kernel would: by killing its largest compiler."""

from __future__ import annotations

import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from support.meter import processes_of, resident_mb

from plugins.module_utils.governor.launcher.source import NAME
from plugins.module_utils.governor.profile import curve_from

from .traces import Unit

_MEASURE_EVERY_S = 0.1
_SEARCH_EVERY_S = 0.5
_YOUNG_S = 3
_COMPILERS = ("cc1plus", "cicc", "ptxas", "cudafe++")


@dataclass
class Measurement:
    finished: bool = False
    seconds: float = 0
    passes: int = 0
    peak_mb: float = 0
    # The time and the source of each compiler that the referee killed.
    killed: list[tuple[float, str]] = field(default_factory=list)
    # Twice a second: the time, the highest memory, and the CPU seconds used so far.
    timeline: list[tuple[float, float, float]] = field(default_factory=list)
    # Each source's last compile, in the order of their first: pairs of CPU seconds and MB.
    compiles: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    # Twice a second: the time, and the memory and CPU seconds of the governor's own two processes.
    governor: list[tuple[float, float, float]] = field(default_factory=list)

    @property
    def compile_s(self) -> float:
        """CPU time of the compiles that were kept: the same work for every contender."""
        return sum(points[-1][0] for points in self.compiles.values())

    @property
    def units(self) -> list[Unit]:
        curves = {source: curve_from(points, complete=True) for source, points in self.compiles.items()}
        return [Unit(source, curve.cpu_s, tuple(curve.mb)) for source, curve in curves.items()]


class Referee:
    def __init__(self, folder: Path, limit_mb: float, is_metered: bool) -> None:
        self._is_metered = is_metered
        self.measurement = Measurement()
        self._folder, self._limit_mb = folder, limit_mb
        # Holds what is left of the limit, as /proc/meminfo would on a board.
        self.free_file = folder / "free_mb"
        self._started_at = time.monotonic()
        self._processes: set[psutil.Process] = set()
        # A hundred launchers may wait, with their shells. They do not grow, so each is measured once.
        self._launchers_mb: dict[psutil.Process, float] = {}
        self._seen_at: dict[int, float] = {}
        self._compilers: dict[psutil.Process, str] = {}
        self._sources: dict[psutil.Process, str] = {}
        self._cpu_s: dict[psutil.Process, float] = defaultdict(float)
        self._recent_peak_mb = 0.0

    def run(self, argv: list[str], directory: Path) -> int:
        with open(self._folder.parent / f"log of {self._folder.name}", "a") as log:
            command = subprocess.Popen(argv, cwd=directory, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        searched_at = 0.0
        while command.poll() is None:
            self.measurement.seconds = now = time.monotonic() - self._started_at
            if self._is_metered and now > searched_at + _SEARCH_EVERY_S:
                searched_at = now
                self._search(now)
                self._record(now)
            self._enforce()
            time.sleep(_MEASURE_EVERY_S)
        return command.returncode

    def _search(self, now: float) -> None:
        """Only among the young, since the meter takes its CPU time from the contender."""
        self._seen_at = {pid: self._seen_at.get(pid, now) for pid in psutil.pids()}
        known = [one for one in self._processes | self._launchers_mb.keys() if one.pid in self._seen_at]
        young = {pid for pid, seen_at in self._seen_at.items() if now < seen_at + _YOUNG_S} - {one.pid for one in known}
        found = processes_of(self._folder, young, known)
        self._launchers_mb = {one: mb for one, mb in self._launchers_mb.items() if one in found}
        self._processes = found - self._launchers_mb.keys()

    def _enforce(self) -> None:
        launchers_mb = sum(self._launchers_mb.values())
        used_mb = launchers_mb + resident_mb(self._processes - self._launchers_mb.keys(), self._limit_mb - launchers_mb)
        self._recent_peak_mb = max(self._recent_peak_mb, used_mb)
        self.measurement.peak_mb = max(self.measurement.peak_mb, used_mb)
        with open(self.free_file, "r+" if self.free_file.exists() else "w") as stream:
            stream.write(f"{self._limit_mb - used_mb:8.0f}\n")
        compilers = self._processes & self._compilers.keys()
        if used_mb > self._limit_mb and compilers:
            victim = max(compilers, key=lambda process: resident_mb([process]))
            with suppress(psutil.Error):
                victim.kill()
                self.measurement.killed.append((self.measurement.seconds, self._compilers[victim]))
            self._processes.discard(victim)

    def _record(self, now: float) -> None:
        governor_mb = governor_cpu_s = 0.0
        for process in self._processes:
            with suppress(psutil.Error):
                self._cpu_s[process] = sum(process.cpu_times()[:2])
                if process.name() == "nvcc":
                    self._trace(process, ".cu")
                elif process in self._sources or (process.name() == "cc1plus" and not _is_nvccs(process)):
                    self._trace(process, ".cc")
                elif process.name() == NAME:
                    shells = [one for one in process.parents()[:1] if one.name() == "sh"]
                    self._launchers_mb.update({one: one.memory_full_info().pss / 2**20 for one in [process, *shells]})
                elif "python" in process.name():
                    # The two are forks that share most of their pages.
                    governor_mb += process.memory_full_info().pss / 2**20
                    governor_cpu_s += self._cpu_s[process]
        self.measurement.timeline.append((now, self._recent_peak_mb, sum(self._cpu_s.values())))
        self._recent_peak_mb = 0
        if governor_mb:
            self.measurement.governor.append((now, governor_mb, governor_cpu_s))

    def _trace(self, compiler: psutil.Process, suffix: str) -> None:
        if compiler not in self._sources:
            sources = [Path(word).name for word in compiler.cmdline() if word.endswith(suffix)]
            if not sources:  # It has just ended.
                return
            self._sources[compiler] = sources[0]
            self.measurement.compiles[sources[0]] = []
        source = self._sources[compiler]
        family = [compiler, *(compiler.children(recursive=True) if suffix == ".cu" else [])]
        self._compilers.update({one: source for one in family if one.name() in _COMPILERS})
        cpu_s = sum(sum(one.cpu_times()[:4]) for one in family)
        self.measurement.compiles[source].append((cpu_s, resident_mb(family)))


def _is_nvccs(compiler: psutil.Process) -> bool:
    return any(one.name() == "nvcc" for one in compiler.parents())
