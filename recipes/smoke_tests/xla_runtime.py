"""Multiplies 1..6 as 2x3 by 1..6 as 3x2 with the installed library."""

import ctypes
import os
import sys

MYPY = False
if MYPY:
    from typing import Any, List  # noqa: F401

EXPECTED = [[22, 28], [49, 64]]
ALIGNMENT = 64


def aligned(values):
    # type: (List[Any]) -> Any
    """The kernel uses aligned vector loads."""
    storage = ctypes.create_string_buffer(ALIGNMENT + 4 * len(values))
    array = (ctypes.c_float * len(values)).from_buffer(storage, -ctypes.addressof(storage) % ALIGNMENT)
    array[:] = values
    return array


library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), "lib/libxla_runtime.so"))
left, right, out = aligned([1, 2, 3, 4, 5, 6]), aligned([1, 2, 3, 4, 5, 6]), aligned([0, 0, 0, 0])
sizes = [ctypes.c_int64(size) for size in (2, 2, 3)]
# The kernel is column-major, so row-major operands change places.
library["__xla_cpu_runtime_EigenSingleThreadedMatMulF32"](None, out, right, left, sizes[0], sizes[1], sizes[2], 0, 0)
product = [out[:2], out[2:]]
if product != EXPECTED:
    sys.exit("The product is %s, not %s." % (product, EXPECTED))
print("1..6 as 2x3 times 1..6 as 3x2 = %s" % [[int(value) for value in row] for row in product])
