"""Where the swap of /usr/local/cuda keeps its state, and the record that says one is in force."""

from __future__ import absolute_import, division, print_function

import hashlib
import os
import re

from ansible.module_utils.common.text.converters import to_bytes

from ..errors import FleetError
from ..files import read_text

MYPY = False
if MYPY:
    from typing import Dict, Optional  # noqa: F401

LINK = "/usr/local/cuda"
# Beside the link, so that a relative link still resolves and a real folder moves by one rename.
ORIGINAL = "/usr/local/.edgebuild-original-cuda"

STATE_DIR = "/var/lib/edgebuild-cuda"
RECORD = STATE_DIR + "/swap"
GUARD = STATE_DIR + "/guard.sh"

# What must not outlive a boot.
RUN_DIR = "/run/edgebuild-cuda"

FORMAT = "1"


def lease_for(toolkit):
    # type: (str) -> str
    """One per toolkit, so that a late job can never start under a swap that was taken for another."""
    return "%s/lease-%s" % (RUN_DIR, hashlib.sha256(to_bytes(toolkit)).hexdigest()[:12])


def format_record(original_kind, toolkit):
    # type: (str, str) -> str
    """Plain lines, because the guard reads them with grep."""
    return "format=%s\noriginal=%s\ntoolkit=%s\nlease=%s\n" % (FORMAT, original_kind, toolkit, lease_for(toolkit))


def parse_record(text):
    # type: (Optional[str]) -> Dict[str, str]
    """Empty where no swap is in force."""
    return dict(re.findall(r"^(\w+)=(.*)$", text or "", re.MULTILINE))


def in_force():
    # type: () -> Dict[str, str]
    """The record, which every user can read; empty where nothing is swapped. A damaged one has only `damaged`."""
    if not os.path.lexists(RECORD):
        return {}
    text = read_text(RECORD)
    record = parse_record(text)
    if re.match(r"[2-9]$", record.get("format", "")):
        raise FleetError("A newer edgebuild.fleet has swapped %s." % LINK, "Run `sudo sh %s restore`." % GUARD)
    # The lease's name is a checksum of the toolkit's.
    if text not in [format_record(kind, record.get("toolkit", "")) for kind in ("present", "absent")]:
        return {"damaged": "%s is damaged. The swap that it records is undone once no job uses it." % RECORD}
    return record
