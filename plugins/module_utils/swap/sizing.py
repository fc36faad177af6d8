"""How much swap a build needs on a board."""

from __future__ import absolute_import, division, print_function

# The kernel reports a few MB more or less of RAM from one boot to the next.
STEP_MB = 256


def swap_size_for(needed_mb, memory_mb, other_swap_mb):
    # type: (int, int, int) -> int
    """The swap to add, in whole steps, so that RAM and disk swap come to needed_mb; 0 when they already do."""
    shortfall = max(0, needed_mb - memory_mb - other_swap_mb)
    return -(-shortfall // STEP_MB) * STEP_MB
