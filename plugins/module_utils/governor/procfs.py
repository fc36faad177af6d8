"""Readings from /proc, using only what a 3.10 kernel has."""

from __future__ import absolute_import, division, print_function

import os
import re
from collections import namedtuple

from .. import kernel_texts
from ..files import read_text
from ..paths import real
from ..sizes import MB
from . import cgroups

MYPY = False
if MYPY:
    from typing import Iterable, List, Optional, Set  # noqa: F401

#   is_wrapper: it only waits for an action, which the tree's reader knows from the build tool
Process = namedtuple("Process", "pid parent session name state cpu_s rss_mb has_executed faults is_wrapper")
#   proportional_mb: each page divided among those that map it
#   writable_mb: the part of shared_mb that a write would copy
#   huge_mb: the part of writable_mb that is copied a huge page at a time
Sharing = namedtuple("Sharing", "resident_mb proportional_mb shared_mb writable_mb huge_mb")
HostMemory = namedtuple("HostMemory", "total_mb available_mb swap_free_mb swap_in_use")

PAGE_MB = os.sysconf("SC_PAGE_SIZE") / MB
HUGE_PAGE_MB = PAGE_MB * os.sysconf("SC_PAGE_SIZE") / 8
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PF_FORKNOEXEC = 0x40
_MAPPING = r"(?m)^[0-9a-f]+-[0-9a-f]+ (....) " + "".join(
    r"(?:.*\n)+?%s: +(\d+)" % name for name in ("Rss", "Pss", "Shared_Clean", "Shared_Dirty", "AnonHugePages")
)


def uptime():
    # type: () -> float
    """The governor's only clock: boards without a battery set the wall clock years forward in mid-build."""
    return float((read_text("/proc/uptime") or "").split()[0])


def boot_id():
    # type: () -> str
    return read_text("/proc/sys/kernel/random/boot_id") or ""


def all_pids():
    # type: () -> Set[int]
    return {int(name) for name in os.listdir("/proc") if name.isdigit()}


def read_process(pid):
    # type: (int) -> Optional[Process]
    text = read_text("/proc/%d/stat" % pid)
    return parse_stat(text) if text else None


def parse_stat(text):
    # type: (str) -> Process
    head, dummy, tail = text.rpartition(") ")
    pid, dummy, name = head.partition(" (")
    fields = tail.split()
    return Process(
        pid=int(pid),
        parent=int(fields[1]),
        session=int(fields[3]),
        name=name,
        state=fields[0],
        # With the time of reaped children, so that an action's sum never falls.
        cpu_s=sum(int(ticks) for ticks in fields[11:15]) / _TICKS_PER_SECOND,
        rss_mb=int(fields[21]) * PAGE_MB,
        has_executed=not int(fields[6]) & _PF_FORKNOEXEC,
        faults=int(fields[7]) + int(fields[9]),
        is_wrapper=False,
    )


def read_sharing(process):
    # type: (Process) -> Sharing
    """Costly: the kernel walks every page. A process that hides its maps, as sudo does, counts in full."""
    text = read_text("/proc/%d/smaps" % process.pid)
    if text is None and read_process(process.pid):
        return Sharing(process.rss_mb, process.rss_mb, 0, 0, 0)
    return parse_smaps(text or "")


def parse_smaps(text):
    # type: (str) -> Sharing
    resident = proportional = shared = writable = huge = 0
    for mode, rss, pss, clean, dirty, in_huge_pages in re.findall(_MAPPING, text):
        shared_here = int(clean) + int(dirty)
        resident += int(rss)
        proportional += int(pss)
        shared += shared_here
        if mode[1] + mode[3] == "wp":
            writable += shared_here
            huge += min(shared_here, int(in_huge_pages))
    return Sharing(resident / 1024, proportional / 1024, shared / 1024, writable / 1024, huge / 1024)


def read_strings(pid, name):
    # type: (int, str) -> List[str]
    """A process's "cmdline" or "environ"."""
    return (read_text("/proc/%d/%s" % (pid, name)) or "").split("\0")


def read_argv(pid):
    # type: (int) -> List[str]
    """As its parent gave it. Linux puts an emulator and the program's path in front."""
    words = read_strings(pid, "cmdline")[:-1]
    return words[2:] if words and re.search(r"/tools/qemu$|-binfmt-P$", words[0]) else words


def shares_our_root(pid):
    # type: (int) -> bool
    theirs, ours = (os.path.basename(real("/proc/%s/ns/mnt" % name)) for name in (pid, "self"))
    return theirs == ours


def maps_a_file_in(pid, folder):
    # type: (int, str) -> bool
    return " %s/" % folder in _text("/proc/%d/maps" % pid)


def swapped_mb(pid):
    # type: (int) -> float
    return kernel_texts.sizes_mb(read_text("/proc/%d/status" % pid) or "").get("VmSwap", 0)


def read_host_memory(groups):
    # type: (Iterable[str]) -> HostMemory
    """As far as these control groups may use it."""
    host = parse_host_memory(_text("/proc/meminfo"), _text("/proc/swaps"))
    for folder in groups:
        host = cgroups.within(host, folder, _text)
    return host


def limited_groups():
    # type: () -> List[str]
    return cgroups.limited_groups(_text)


def kernels_kills():
    # type: () -> int
    """How many processes the out-of-memory killer has ended. Linux counts them from 4.13."""
    return int(_text("/proc/vmstat").partition("\noom_kill ")[2].partition("\n")[0] or 0)


def parse_host_memory(meminfo, swaps):
    # type: (str, str) -> HostMemory
    sizes = kernel_texts.sizes_mb(meminfo)
    areas = [line.split() for line in swaps.splitlines()[1:]]
    return HostMemory(
        total_mb=sizes["MemTotal"],
        available_mb=kernel_texts.available_mb(sizes),
        # zram lives in RAM, so it adds no room.
        swap_free_mb=sum(int(area[-3]) - int(area[-2]) for area in areas if not kernel_texts.is_zram(area[0])) / 1024,
        swap_in_use=any(int(area[-2]) for area in areas),
    )


def usable_cores():
    # type: () -> int
    """Those that this process may use, and that are on or come on under load."""
    allowed = re.findall(r"Cpus_allowed_list:\s*(\S+)", read_text("/proc/self/status") or "")
    usable = kernel_texts.usable_cpus(_text)
    return len(usable & kernel_texts.cpu_set(",".join(allowed))) or os.sysconf("SC_NPROCESSORS_ONLN")


def _text(path):
    # type: (str) -> str
    return read_text(path) or ""
