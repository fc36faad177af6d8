"""Small files on the board. Text is the interpreter's native str on both Python 2 and 3."""

from __future__ import absolute_import, division, print_function

import errno
import glob
import hashlib
import itertools
import os
import re
import tempfile

from ansible.module_utils.common.text.converters import to_bytes, to_native

from .paths import raw

MYPY = False
if MYPY:
    from typing import Iterable, Iterator, List, Optional, Union  # noqa: F401


def read_text(path):
    # type: (Union[str, bytes]) -> Optional[str]
    """The file's content, or None where it is missing or unreadable."""
    try:
        with open(path, "rb") as stream:
            return to_native(stream.read(), errors="surrogate_or_replace")
    except EnvironmentError:
        return None


def read_lines(path):
    # type: (str) -> Iterator[str]
    with open(path, "rb") as stream:
        for line in stream:
            yield to_native(line, errors="surrogate_or_replace")


def write_atomically(path, text, mode=0o644):
    # type: (str, str, int) -> None
    """After a power cut the file holds the old text or the new, never a part."""
    write_pieces_atomically(path, [text], mode)


def write_pieces_atomically(path, pieces, mode=0o644):
    # type: (str, Iterable[str], int) -> None
    """For a text that is too large to hold at once."""
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".edgebuild-")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.writelines(to_bytes(piece, errors="surrogate_or_replace") for piece in pieces)
            stream.flush()
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.rename(temporary, path)
    except EnvironmentError:
        os.unlink(temporary)
        raise


def sync_path(path):
    # type: (str) -> None
    """Writes a file, or a folder's names, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove_tree(path):
    # type: (str) -> None
    """A file, or a folder even if it is read-only, as Bazel and npm make them. A link is not followed."""
    if os.path.isdir(path) and not os.path.islink(path):
        if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(path, 0o700)
        for name in os.listdir(path):
            remove_tree(os.path.join(path, name))
        os.rmdir(path)
    elif os.path.lexists(path):
        os.unlink(path)


def remove_if_empty(folder):
    # type: (str) -> None
    try:
        os.rmdir(folder)
    except OSError:
        pass


def set_aside(path, label="kept"):
    # type: (str, str) -> str
    """For what is in our way and may be somebody's. Gives its new path."""
    names = ("%s.%s-%d" % (path, label, number) for number in itertools.count(1))
    aside = next(name for name in names if not os.path.lexists(raw(name)))
    os.rename(raw(path), raw(aside))
    return aside


def make_dirs(path, mode=0o755):
    # type: (str, int) -> None
    try:
        os.makedirs(path, mode)
    except OSError as error:
        if error.errno != errno.EEXIST:
            raise


def file_sha256(path):
    # type: (Union[str, bytes]) -> str
    digest = hashlib.sha256()
    with open(path, "rb", 0) as stream:
        for block in iter(lambda: stream.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


def expand(directory, pattern):
    # type: (str, str) -> List[str]
    """The paths that match a glob, in a folder whose own name is taken literally. ** is any depth of folders."""
    above, recursive, below = pattern.partition("**/")
    if recursive:
        folders = [folder for top in expand(directory, above) for folder, dummy, dummy in os.walk(top)]
        return sorted(path for folder in folders for path in expand(folder, below))
    return sorted(glob.glob(os.path.join(re.sub(r"([*?[])", r"[\1]", directory), pattern)))
