"""A memory meter that shares no code with the governor."""

import os
import threading
from collections import defaultdict
from contextlib import suppress

import psutil


def processes_of(folder, among=None, known=()):
    """Whatever runs in or below a folder or logs there, and all that it or a known process has started."""
    found, children = list(known), defaultdict(list)
    for pid in psutil.pids() if among is None else among:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            place = os.readlink(f"/proc/{process.pid}/fd/2")
            children[process.ppid()].append(process)
            if place.startswith(str(folder)) or process.cwd().startswith(str(folder)):
                found.append(process)
    for process in found:
        found.extend(children.pop(process.pid, []))
    return set(found)


def resident_mb(processes, exact_above_mb=float("inf")):
    """Counting a shared page once is slow, so it is done only where it matters."""
    sizes = {}
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_info()
            # Between vfork and exec, a child of the JVM shows its parent's very memory; that counts once.
            sizes["jvm" if memory.vms > 2**30 and process.exe().endswith("/java") else process] = memory.rss
    if sum(sizes.values()) > exact_above_mb * 2**20:
        for process in sizes.keys() - {"jvm"}:
            sizes[process] = _own_share(process, sizes[process])
    return sum(sizes.values()) / 2**20


def _own_share(process, resident):
    """Of the size that was read before. Later sizes would add a killed compiler to what another grew in its place."""
    with suppress(psutil.Error):
        if maps := process.memory_maps():
            return max(0, resident - sum(one.rss - one.pss for one in maps))
    return 0


class Meter:
    def __init__(self, folder, limit_mb):
        self.peak_mb = 0
        self._limit_mb = limit_mb
        self._folder = folder
        self._processes = set()
        self._done = threading.Event()
        self._threads = [threading.Thread(target=work) for work in (self._find, self._measure)]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        for thread in self._threads:
            thread.join()

    def _find(self):
        while not self._done.wait(0.1):
            self._processes = processes_of(self._folder)

    def _measure(self):
        while not self._done.wait(0.01):
            self.peak_mb = max(self.peak_mb, resident_mb(self._processes, self._limit_mb))
