"""Small files on the board. Text is the interpreter's native str on both Python 2 and 3."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import errno
import hashlib
import os
import tempfile

from ansible.module_utils.common.text.converters import to_bytes, to_native

MYPY = False
if MYPY:
    from typing import Optional  # noqa: F401


def read_text(path):
    # type: (str) -> Optional[str]
    """The file's content, or None where it is missing or unreadable."""
    try:
        with open(path, "rb") as stream:
            return to_native(stream.read(), errors="surrogate_or_replace")
    except EnvironmentError:
        return None


def write_atomically(path, text, mode=0o644):
    # type: (str, str, int) -> None
    """After a power cut the file holds the old text or the new, never a part."""
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".edgebuild-")
    with os.fdopen(descriptor, "wb") as stream:
        stream.write(to_bytes(text, errors="surrogate_or_replace"))
        stream.flush()
        os.fchmod(descriptor, mode)
        os.fsync(descriptor)
    os.rename(temporary, path)


def make_dirs(path, mode=0o755):
    # type: (str, int) -> None
    try:
        os.makedirs(path, mode)
    except OSError as error:
        if error.errno != errno.EEXIST:
            raise


def file_sha256(path):
    # type: (str) -> str
    digest = hashlib.sha256()
    with open(path, "rb") as stream:
        for block in iter(lambda: stream.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()
