"""A builder keeps the files of a source folder by their checksums, so that only what has changed is sent."""

from __future__ import absolute_import, division, print_function

import json
import os
import re
import shutil
import time

from ..archives import unpack
from ..errors import FleetError
from ..files import file_sha256, make_dirs, read_text
from ..ledger import from_text

MYPY = False
if MYPY:
    from typing import List  # noqa: F401

FOLDER, LISTING = "files", "listing.json"
_CHECKSUM = re.compile(r"[0-9a-f]{64}$")


def held_in(folder):
    # type: (str) -> List[str]
    """Those that are undamaged."""
    names = filter(_CHECKSUM.match, os.listdir(folder) if os.path.isdir(folder) else [])
    return [name for name in names if file_sha256(os.path.join(folder, name)) == name]


def lay_out(changes, folder, tree):
    # type: (str, str, str) -> None
    """All get one date, as from `git archive`, so that no Makefile takes a shipped file for out of date."""
    make_dirs(folder)
    unpack(changes, folder, [])
    listing, now = json.loads(read_text(os.path.join(folder, LISTING)) or ""), int(time.time())
    for name, (kind, content) in sorted(listing.items()):
        path = os.path.join(tree, from_text(name))
        make_dirs(os.path.dirname(path))
        if kind == "link":
            os.symlink(from_text(content), path)
            continue
        kept = os.path.join(folder, str(content))
        if not os.path.isfile(kept) or file_sha256(kept) != content:
            raise FleetError("The builder's copy of %s is damaged." % from_text(name), "Run the same command again.")
        shutil.copyfile(kept, path)
        os.chmod(path, 0o755 if kind == "program" else 0o644)
        os.utime(path, (now, now))
    for name in set(filter(_CHECKSUM.match, os.listdir(folder))).difference(one[1] for one in listing.values()):
        os.unlink(os.path.join(folder, name))
