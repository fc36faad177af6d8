"""Compiles that cannot avoid an eviction, however the machine schedules them.

The governor often holds a second compile while it is still small enough to stay. Each of these takes a fifth of its
memory and then includes a FIFO, which ends only when another has come as far.
"""

import os
import threading
from contextlib import ExitStack, contextmanager, suppress

from support.workspaces import hungry_source

_BALLAST_MB = 120


def write_for_gcc(folder, name, size_mb):
    # gcc keeps the whole file in memory, and a hole in a comment takes no disk.
    with open(folder / f"{name}.cc", "wb") as source:
        source.write(b"/*")
        source.seek(_BALLAST_MB << 20)
        source.write(f'*/\n#include "{name}.gate"\n{hungry_source(name, size_mb - _BALLAST_MB)}'.encode())
    (folder / f"{name}.gate").touch()


def write_for_clang(folder, name):
    """About 600 MB."""
    ones = "1," * 500_000
    source = f'long {name}_first[] = {{{ones}}};\n#include "{name}.gate"\nlong {name}[] = {{{5 * ones}}};\n'
    (folder / f"{name}.cc").write_text(source)
    (folder / f"{name}.gate").touch()


@contextmanager
def two_at_once(folder):
    gates, is_over = list(folder.glob("*.gate")), threading.Event()
    for gate in gates:
        gate.unlink()
        os.mkfifo(gate)
    keeper = threading.Thread(target=_keep, args=(gates, is_over))
    keeper.start()
    try:
        yield
    finally:
        is_over.set()
        keeper.join()


def _keep(gates, is_over):
    reached = set()
    with ExitStack() as writers:
        while len(reached) < 2 and not is_over.wait(0.02):
            for gate in set(gates) - reached:
                # This fails for as long as nobody reads.
                with suppress(OSError):
                    writers.callback(os.close, os.open(gate, os.O_WRONLY | os.O_NONBLOCK))
                    reached.add(gate)
        for gate in gates:
            writers.callback(os.close, os.open(gate, os.O_RDWR))
            empty = gate.with_suffix(".empty")
            empty.touch()
            os.utime(empty, (1, 1))
            empty.replace(gate)
