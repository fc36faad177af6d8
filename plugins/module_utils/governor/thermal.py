"""The board's temperature, and whether the kernel is slowing its CPUs to lower it."""

from __future__ import absolute_import, division, print_function

import os
import re
from collections import namedtuple

from ..files import expand, read_text

MYPY = False
if MYPY:
    from typing import Iterator, Tuple  # noqa: F401

# temperature_c is None on a host without sensors.
Heat = namedtuple("Heat", "temperature_c throttled")

# Fans, and a Tegra's voltage tables, are cooling devices too.
_SLOWS_THE_CPUS = re.compile(r"cpufreq|(cpu|skin|emergency)-balanced|^Processor$|intel_powerclamp")


def read_heat(folder="/sys/class/thermal"):
    # type: (str) -> Heat
    # A Jetson's PMIC always says 100 C, and a zone that is switched off -256 C.
    zones = _readings(folder, "thermal_zone*", "temp")
    temperatures = [value // 1000 for kind, value in zones if "PMIC" not in kind and value > -100000]
    coolers = _readings(folder, "cooling_device*", "cur_state")
    return Heat(
        temperature_c=max(temperatures) if temperatures else None,
        throttled=any(state > 0 and _SLOWS_THE_CPUS.search(kind) for kind, state in coolers),
    )


def _readings(folder, pattern, name):
    # type: (str, str, str) -> Iterator[Tuple[str, int]]
    for device in expand(folder, pattern):
        value = read_text(os.path.join(device, name)) or ""
        if re.match(r"-?\d+$", value):
            yield (read_text(os.path.join(device, "type")) or "").strip(), int(value)
