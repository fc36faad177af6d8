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
    from typing import Container, List  # noqa: F401

FOLDER, LISTING, AGES = "files", "listing.json", "ages.json"
LONG_AGO = 1000000000
_MODES = {"file": 0o644, "program": 0o755, "private file": 0o600, "private program": 0o700}
_CHECKSUM = re.compile(r"[0-9a-f]{64}$")


def held_in(folder):
    # type: (str) -> List[str]
    """Those that are undamaged."""
    names = filter(_CHECKSUM.match, os.listdir(folder) if os.path.isdir(folder) else [])
    return [name for name in names if file_sha256(os.path.join(folder, name)) == name]


def lay_out(changes, folder, tree):
    # type: (str, str, str) -> None
    """The dates keep the order of the owner's edits, so that make takes for out of date what the owner's make would.

    What a build on the controller may have left is older, and so is made again where the project has a rule for it.
    """
    make_dirs(folder)
    for private in (folder, tree):
        os.chmod(private, 0o700)
    unpack(changes, folder, [])
    listing, ages = [json.loads(read_text(os.path.join(folder, name)) or "") for name in (LISTING, AGES)]
    now = int(time.time())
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
        os.chmod(path, _MODES[kind])
        os.utime(path, (now, LONG_AGO if _is_compiled(path, name, listing) else now - ages[name]))
    for name in set(filter(_CHECKSUM.match, os.listdir(folder))).difference(one[1] for one in listing.values()):
        os.unlink(os.path.join(folder, name))


def _is_compiled(path, name, names):
    # type: (str, str, Container[str]) -> bool
    stem, suffix = os.path.splitext(name)
    with open(path, "rb") as stream:
        start = stream.read(7)
    # ELF, an archive, and the two forms of a Mac.
    is_binary = start.startswith((b"\x7fELF", b"!<arch>", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"))
    return is_binary or (suffix in (".c", ".cpp") and stem + ".pyx" in names)
