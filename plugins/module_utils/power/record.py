"""Where a switch of the power mode keeps its state."""

from __future__ import absolute_import, division, print_function

STATE_DIR = "/var/lib/edgebuild-power"
# What to go back to. It exists while any switch is in force.
RECORD = STATE_DIR + "/record.json"
CLOCKS = STATE_DIR + "/clocks.conf"
# The same in a form that a shell can check. It exists while restoring is left to the guard.
GUARDED = STATE_DIR + "/guarded"
# Root's own copies of those of NVIDIA's tools that lie outside the system's folders.
TOOLS = STATE_DIR + "/tools"

RUN_DIR = "/run/edgebuild-power"
# Exists exactly while a guarded switch is in force.
LEASE = RUN_DIR + "/lease-power"
