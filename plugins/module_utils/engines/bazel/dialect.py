"""Limits, in the flags of each Bazel version. Pure."""

from __future__ import absolute_import, division, print_function

import re
from collections import namedtuple

from ...errors import FleetError
from ...sizes import parse_size_mb
from ...versions import version_tuple

MYPY = False
if MYPY:
    from typing import Iterable, List, Optional, Tuple  # noqa: F401

    from .pacing import Limits  # noqa: F401

# A caller's flags, without those that the governor sets itself.
UserFlags = namedtuple("UserFlags", "flags startup_flags most_jobs heap_mb")

# --keep_going lets a pass outlive an eviction; --verbose_failures tells which action an error is about.
REPORTING_FLAGS = ["--keep_going", "--verbose_failures", "--color=no", "--curses=no", "--show_progress_rate_limit=2"]

_UNLABELLED = (999,)
_GOVERNED = re.compile(r"(--jobs|-j|--local_resources|--local_ram_resources|--local_cpu_resources)(?:[= ](.*))?$")


def bazel_version(lines):
    # type: (Iterable[str]) -> Tuple[int, ...]
    """From the output of `bazel version`. A development build has no label and is taken to be current."""
    labels = [version_tuple(line) for line in lines if line.startswith("Build label:")]
    return labels[0] if labels and labels[0] else _UNLABELLED


def resource_flags(version, limits):
    # type: (Tuple[int, ...], Limits) -> List[str]
    if version < (3,):
        # Bazel 0.23 to 2.2 know the split flags too, but a triple in somebody's .bazelrc would override them.
        flags = ["--local_resources=%d,%d,1.0" % (limits.ram_mb, limits.jobs)]
    elif version < (7, 1):
        flags = ["--local_ram_resources=%d" % limits.ram_mb, "--local_cpu_resources=%d" % limits.jobs]
    else:
        flags = ["--local_resources=memory=%d" % limits.ram_mb, "--local_resources=cpu=%d" % limits.jobs]
    return flags + ["--jobs=%d" % limits.jobs]


def server_flags(heap_mb, run_id, batch):
    # type: (int, str, bool) -> List[str]
    options = [
        "-Xmx%dm" % heap_mb,
        # Left alone, the JVM starts with a 64th of the host's RAM and fills it with garbage.
        "-Xms%dm" % min(heap_mb, 32),
        "-XX:-HeapDumpOnOutOfMemoryError",
        # A new option makes Bazel replace a server that somebody else started, which the supervisor could not see.
        "-Dedgebuild.run=" + run_id,
    ]
    return ["--host_jvm_args=" + option for option in options] + ["--batch" if batch else "--nobatch"]


def read_user_flags(flags, startup_flags):
    # type: (List[str], List[str]) -> UserFlags
    """--jobs becomes a ceiling and -Xmx the first heap. Resource flags are dropped."""
    kept, most_jobs = [], None
    words = iter(flags)
    for word in words:
        match = _GOVERNED.match(word)
        if not match:
            kept.append(word)
            continue
        value = match.group(2) if match.group(2) is not None else next(words, "")
        if match.group(1) in ("--jobs", "-j") and value.isdigit():
            most_jobs = max(1, int(value))
    if "--" in kept:
        raise FleetError("flags contains '--'.", "List targets, negative ones too, in the option targets.")

    heaps = re.findall(r"-Xmx(\d+[kmgKMG])\b", " ".join(startup_flags))
    heap_mb = parse_size_mb(heaps[-1], "-Xmx") if heaps else None  # type: Optional[int]
    return UserFlags(kept, list(startup_flags), most_jobs, heap_mb)
