"""The job's log: read as it grows, and kept to two files of bounded size."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import shutil

from ansible.module_utils.common.text.converters import to_native

from ..credentials import Secrets
from ..sizes import MB
from .masked_output import MaskedOutput

MYPY = False
if MYPY:
    from typing import Iterator, Optional  # noqa: F401

LARGEST_MB = 16
_LONGEST_LINE = 1 << 16


class Log:
    def __init__(self, path, earlier_path):
        # type: (str, str) -> None
        self._path, self._earlier_path = path, earlier_path
        self._descriptor = os.open(path, os.O_RDWR)
        # The earlier file, while some of it is unread.
        self._earlier = None  # type: Optional[int]
        self._unfinished_line = b""
        self.secrets = Secrets()
        self._masked = None  # type: Optional[MaskedOutput]

    def mask(self, secrets):
        # type: (Secrets) -> None
        """Call before any command starts."""
        self.secrets = secrets
        if secrets.texts:
            self._masked = MaskedOutput(self._path, secrets)

    def close(self):
        # type: () -> None
        """Takes in the last of the output. It may be called again."""
        try:
            if self._masked:
                self._masked.finish()
        except EnvironmentError:  # A full disk must not hide how the job ended.
            pass

    def skip_to_end(self):
        # type: () -> None
        self._catch_up()
        self._close_earlier()
        os.lseek(self._descriptor, 0, os.SEEK_END)
        self._unfinished_line = b""

    def new_lines(self):
        # type: () -> Iterator[str]
        self._catch_up()
        for block in iter(self._read_block, b""):
            lines = (self._unfinished_line + block).split(b"\n")
            self._unfinished_line = lines.pop()[:_LONGEST_LINE]
            for line in lines:
                yield to_native(line.decode("utf-8", "replace")).rstrip("\r")

    def tail(self):
        # type: () -> str
        """The latest lines, which stay unread."""
        with open(self._path, "rb") as stream:
            stream.seek(max(os.lseek(self._descriptor, 0, os.SEEK_CUR), os.path.getsize(self._path) - _LONGEST_LINE))
            return str(to_native(stream.read(_LONGEST_LINE).decode("utf-8", "replace")))

    def is_full(self):
        # type: () -> bool
        self._catch_up()
        return os.fstat(self._descriptor).st_size > LARGEST_MB * MB

    def rotate(self):
        # type: () -> None
        """By copying, since the writers keep the file open. They must be held meanwhile."""
        if self._masked:
            self._masked.empty()
        self._close_earlier()
        shutil.copyfile(self._path, self._earlier_path)
        self._earlier = os.open(self._earlier_path, os.O_RDONLY)
        os.lseek(self._earlier, os.lseek(self._descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
        os.ftruncate(self._descriptor, 0)
        os.lseek(self._descriptor, 0, os.SEEK_SET)

    def _catch_up(self):
        # type: () -> None
        if self._masked:
            self._masked.copy()

    def _read_block(self):
        # type: () -> bytes
        block = b"" if self._earlier is None else os.read(self._earlier, _LONGEST_LINE)
        return block or os.read(self._descriptor, _LONGEST_LINE)

    def _close_earlier(self):
        # type: () -> None
        if self._earlier is not None:
            os.close(self._earlier)
            self._earlier = None
