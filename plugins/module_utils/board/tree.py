"""A host's files below a root folder, read so that no link leads out of it."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import fnmatch
import os
import posixpath

from ansible.module_utils.common.text.converters import to_native

MYPY = False
if MYPY:
    from typing import Callable, Dict, List, Optional, Sequence  # noqa: F401

_MAX_LINKS = 40
_MAX_BYTES = 64 << 20


class Tree:
    """Every path given and returned is as the host itself would spell it. What is missing reads as empty.

    run: gives a command's output on the host, or "" where it fails. A tree without it runs nothing.
    moved: paths whose content is to be read from another place.
    """

    def __init__(self, root="/", run=None, moved=None):
        # type: (str, Optional[Callable[[Sequence[str]], str]], Optional[Dict[str, str]]) -> None
        self.root = root
        self._run = run
        self._moved = moved or {}

    def with_moved(self, moved):
        # type: (Dict[str, str]) -> Tree
        return Tree(self.root, self._run, moved)

    def output(self, *argv):
        # type: (*str) -> str
        return self._run(argv).strip() if self._run else ""

    def resolve(self, path):
        # type: (str) -> Optional[str]
        """The path without links, or None where it leads nowhere."""
        resolved, pending, links = "/", path.split("/"), 0
        while pending:
            step = posixpath.normpath(posixpath.join(resolved, pending.pop(0)))
            target = self._read_link(step)
            if target is None:
                resolved = step
                continue
            links += 1
            if links > _MAX_LINKS:
                return None
            resolved = "/" if target.startswith("/") else resolved
            pending = target.split("/") + pending
        return resolved if os.path.lexists(self._real(resolved)) else None

    def link_text(self, path):
        # type: (str) -> Optional[str]
        folder = self.resolve(posixpath.dirname(path))
        return self._read_link(posixpath.join(folder, posixpath.basename(path))) if folder else None

    def exists(self, path):
        # type: (str) -> bool
        return self.resolve(path) is not None

    def data(self, path, limit=_MAX_BYTES):
        # type: (str, int) -> bytes
        resolved = self.resolve(path)
        if resolved is None or not os.path.isfile(self._real(resolved)):
            return b""
        try:
            with open(self._real(resolved), "rb") as stream:
                # Piecewise, because one read of the limit would allocate all of it.
                blocks = [stream.read(min(limit, 1 << 16))]
                while blocks[-1] and len(blocks) << 16 < limit:
                    blocks.append(stream.read(1 << 16))
                return b"".join(blocks)
        except EnvironmentError:
            return b""

    def text(self, path):
        # type: (str) -> str
        return to_native(self.data(path).decode("utf-8", "replace"))

    def glob(self, *patterns):
        # type: (*str) -> List[str]
        """The existing paths that match, in the order of the patterns."""
        found = []
        for pattern in patterns:
            paths = ["/"]
            for part in pattern.strip("/").split("/"):
                paths = [posixpath.join(path, name) for path in paths for name in self._matches(path, part)]
            found += [path for path in paths if self.exists(path)]
        return found

    def _matches(self, folder, pattern):
        # type: (str, str) -> List[str]
        if "*" not in pattern:
            return [pattern]
        resolved = self.resolve(folder)
        try:
            return sorted(fnmatch.filter(os.listdir(self._real(resolved)), pattern)) if resolved else []
        except OSError:
            return []

    def _read_link(self, path):
        # type: (str) -> Optional[str]
        try:
            return os.readlink(self._real(path))
        except OSError:
            return None

    def _real(self, path):
        # type: (str) -> str
        for old, new in self._moved.items():
            if path == old or path.startswith(old + "/"):
                path = new + path[len(old) :]
        return os.path.join(self.root, path.lstrip("/"))
