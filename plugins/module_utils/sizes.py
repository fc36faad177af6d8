"""Sizes as people type them."""

from __future__ import absolute_import, division, print_function

import math
import re

from .errors import FleetError

MB = 1024 * 1024
_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,15})?)\s*(?:([kmgt])(?:i?b)?)?$", re.IGNORECASE)
_MB_PER_UNIT = {"k": 1 / 1024, "m": 1, "g": 1024, "t": 1024 * 1024}


def parse_size_mb(value, name):
    # type: (object, str) -> int
    """Read 8G, "8 GB", 1.5GiB or 8192 (a bare number is MB). Units are powers of 1024."""
    text = ("%s" % (value,)).strip()
    match = _SIZE.match(text)
    if not match:
        raise FleetError("%s: '%s' is not a size." % (name, text[:80]), "Write it like 8G, 1800M or 8192 (MB).")
    return int(math.ceil(float(match.group(1)) * _MB_PER_UNIT[(match.group(2) or "m").lower()]))


def format_size(size_mb):
    # type: (float) -> str
    return "%.1f GB" % (size_mb / 1024) if size_mb >= 2048 else "%d MB" % size_mb
