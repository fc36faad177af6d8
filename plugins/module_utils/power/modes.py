"""Which of a Jetson's power modes compiles fastest. Mode 0 is not it on every board. Pure."""

from __future__ import absolute_import, division, print_function

import re
from collections import namedtuple

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401

# speed: the cores that are on, times their highest frequency
Mode = namedtuple("Mode", "id name speed")

_HEADING = r"(?m)^<\s*POWER_MODEL\s+ID=(\d+)\s+NAME=(\S+?)\s*>"
_CORE_ON = r"(?m)^CPU_ONLINE\s+CORE_\d+\s+1\b"
_FREQUENCY = r"(?m)^CPU_\S+\s+MAX_FREQ\s+(-?\d+)"


def parse_modes(configuration):
    # type: (str) -> List[Mode]
    """From /etc/nvpmodel.conf."""
    # -1 is no cap at all, which is a little above the highest cap.
    uncapped_khz = 1.1 * max([1] + [int(khz) for khz in re.findall(_FREQUENCY, configuration)])
    parts = re.split(_HEADING, configuration)[1:]
    modes = []
    for number, name, body in zip(parts[::3], parts[1::3], parts[2::3]):
        caps = [int(khz) if int(khz) > 0 else uncapped_khz for khz in re.findall(_FREQUENCY, body)]
        modes.append(Mode(int(number), name, len(re.findall(_CORE_ON, body)) * max(caps or [uncapped_khz])))
    return modes


def current_mode(query):
    # type: (str) -> Optional[int]
    """From the output of `nvpmodel -q`."""
    match = re.search(r"NV Power Mode:.*\n\s*(\d+)", query)
    return int(match.group(1)) if match else None


def faster_modes(modes, current):
    # type: (List[Mode], int) -> List[Mode]
    """The fastest first. Of two alike the later wins: NVIDIA appends the modes with a larger power budget."""
    speeds = [mode.speed for mode in modes if mode.id == current]
    faster = [mode for mode in modes if speeds and mode.speed > speeds[0]]
    return sorted(faster, key=lambda mode: (mode.speed, "MAXN" in mode.name, mode.id), reverse=True)
