"""Lists, on the board, what its copy is to hold. It only reads."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import re
import stat

from ..files import expand, read_text
from . import apt_sources, lookups, selection
from .entries import FILE, FOLDER, LINK, TEXT

MYPY = False
if MYPY:
    from typing import Dict, Iterator, List, Optional, Set  # noqa: F401

    from .entries import Listing  # noqa: F401

_PLAIN_NAME = re.compile(r"[ -~]+\Z")
_MOST_LINKS = 40
# The layer fills these, or something is mounted on them.
_EMPTY_FOLDERS = ["/dev", "/proc", "/sys", "/tmp", "/home", "/etc/apt/apt.conf.d", "/etc/ssl/certs", "/var/tmp"]
_EMPTY_FOLDERS += [
    "/var/cache/apt",
    "/var/lib/apt/lists",
    "/var/lib/dpkg/updates",
    "/var/log/apt",
    "/usr/share/man/man1",
]
_LEFT_EMPTY = re.compile(r"/(etc|var|run|usr)/")


def list_system(paths):
    # type: (List[str]) -> Listing
    """`paths` are files and folders to take whole."""
    lister = _Lister()
    for path in _packaged_paths():
        if selection.is_packaged_part(path) or (_LEFT_EMPTY.match(path) and os.path.isdir(path)):
            lister.take(path, is_packaged=True)
    lister.search()
    for path in selection.MADE_ON_THE_BOARD:
        lister.take(path, follow=True)
    for top in paths:
        lister.take_whole(top)
    _add_settings(lister)
    return lister.entries


def left_out(wanted, paths):
    # type: (List[str], List[str]) -> List[str]
    """Those of the `wanted` paths that the board has and its copy would lack. Far quicker than a listing."""
    tops = [os.path.realpath(path) for path in paths]

    def is_taken(path):
        # type: (str) -> bool
        if any((path + "/").startswith(top + "/") for top in tops) or path in ("/", "/usr", "/usr/local"):
            return True
        if not path.startswith("/usr/local/"):
            return selection.is_packaged_part(path + "/" * os.path.isdir(path))
        is_searched = any((path + "/").startswith(top + "/") for top in selection.SEARCHED)
        return is_searched and (os.path.isdir(path) or _is_wanted(path) or path in set(_from_an_index()))

    return [path for path in wanted if os.path.exists(path) and not is_taken(os.path.realpath(path))]


class _Lister:
    """Every entry has its real path, and the links on the way there are entries too."""

    def __init__(self):
        # type: () -> None
        self.entries = {}  # type: Listing
        self._real = {"/": "/"}  # type: Dict[str, Optional[str]]
        # The folders that not everybody may enter, and all that was looked at.
        self._closed = set()  # type: Set[str]
        self.seen = []  # type: List[str]

    def take(self, path, follow=False, is_asked_for=False, is_packaged=False):
        # type: (str, bool, bool, bool) -> None
        """What not everybody may read is private, unless it was asked for."""
        place = self._resolve(path) if follow else self._place(path)
        if not place or place in self.entries or not os.path.lexists(place):
            return
        status = os.lstat(place)
        is_public = status.st_mode & stat.S_IROTH and os.path.dirname(place) not in self._closed
        if not (is_public or is_asked_for):
            return
        if stat.S_ISLNK(status.st_mode):
            self._resolve_link(place)
        elif stat.S_ISDIR(status.st_mode):
            self.entries[place] = [FOLDER]
        elif stat.S_ISREG(status.st_mode) and os.access(place, os.R_OK):
            # People replace a file by one of the same size and date. A .pyc goes by the date of its source.
            date = status.st_mtime if is_packaged or place.endswith(".py") else max(status.st_mtime, status.st_ctime)
            self.entries[place] = [FILE, status.st_size, int(date), bool(status.st_mode & 0o111)]

    def take_whole(self, top):
        # type: (str) -> None
        self.take(top, follow=True, is_asked_for=True)
        for path in _walk(top):
            self.take(path, is_asked_for=True)
            self.seen.append(path)

    def search(self):
        # type: () -> None
        for path in _from_an_index():
            self.take(path)
        compiled = []
        for path in (path for top in selection.SEARCHED for path in _walk(top) if path not in self.entries):
            if selection.compiled_from(path):
                compiled.append(path)
                continue
            if os.path.islink(path) or _is_wanted(path):
                self.take(path)
            self.seen.append(path)
        for path in compiled:
            if selection.compiled_from(path) in self.entries:
                self.take(path, is_packaged=True)

    def passed_over(self):
        # type: () -> List[str]
        """What a build might look for, and would find only on the board."""
        elsewhere = [path for pattern in selection.ALSO_LOOKED_INTO for path in expand("/", pattern)]
        files = [path for path in self.seen if path.startswith(("/usr/", "/opt/")) and not os.path.isdir(path)]
        found = [path for path in files + elsewhere if _PLAIN_NAME.match(path) and os.access(path, os.R_OK)]
        return [path for path in found if os.path.realpath(path) not in self.entries and not selection.is_bulk(path)]

    def add(self, path, entry):
        # type: (str, List[object]) -> None
        """Something that the board need not have."""
        folder = os.path.dirname(path)
        if not self._resolve(folder):
            self.add(folder, [FOLDER])
        place = self._place(path) or path
        if entry != [FOLDER] or not self._resolve(path):
            self.entries[place], self._real[path] = entry, place

    def _place(self, path):
        # type: (str) -> Optional[str]
        folder, name = os.path.split(path)
        real = self._resolve(folder) if _PLAIN_NAME.match(path) and name not in ("", ".", "..") else None
        return real and os.path.join(real, name)

    def _resolve(self, path, links=0):
        # type: (str, int) -> Optional[str]
        if path not in self._real:
            place = self._place(path)
            if place and os.path.islink(place):
                target = os.path.normpath(os.path.join(os.path.dirname(place), self._resolve_link(place)))
                place = self._resolve(target, links + 1) if links < _MOST_LINKS else None
            elif place and os.path.isdir(place):
                self.entries[place] = [FOLDER]
                if os.path.dirname(place) in self._closed or not os.stat(place).st_mode & stat.S_IXOTH:
                    self._closed.add(place)
            self._real[path] = place if place and os.path.exists(place) else None
        return self._real[path]

    def _resolve_link(self, place):
        # type: (str) -> str
        text = os.readlink(place)
        if _PLAIN_NAME.match(text):
            self.entries[place] = [LINK, text]
        return text


def _walk(top):
    # type: (str) -> Iterator[str]
    for folder, folders, files in os.walk(top):
        names = [name for name in files + folders if _PLAIN_NAME.match(name)]
        folders[:] = [name for name in folders if name in names and not selection.is_bulk("%s/%s/" % (folder, name))]
        for name in names:
            yield os.path.join(folder, name)


def _is_wanted(path):
    # type: (str) -> bool
    if not os.path.isfile(path):
        return False
    if not (selection.may_be_a_program(path) and os.access(path, os.R_OK)) or selection.is_for_a_build(path):
        return selection.is_for_a_build(path)
    with open(path, "rb") as stream:
        return stream.read(4) == b"\x7fELF"


def _packaged_paths():
    # type: () -> List[str]
    lists = expand("/var/lib/dpkg/info", "*.list") + ["/var/lib/dpkg/diversions"]
    return sorted({line for path in lists for line in (read_text(path) or "").splitlines() if _PLAIN_NAME.match(line)})


def _from_an_index():
    # type: () -> Iterator[str]
    """The files that pip has installed for all users, but not from a folder or a URL, as people's own code is."""
    for record in expand("/usr/local/lib", "python*/*-packages/*.dist-info/RECORD"):
        if not os.path.exists(os.path.join(os.path.dirname(record), "direct_url.json")):
            for line in (read_text(record) or "").splitlines():
                path = os.path.normpath(os.path.join(record, "../..", line.rsplit(",", 2)[0]))
                if path.startswith(("/usr/local/lib/", "/usr/local/bin/", "/usr/local/include/")):
                    yield path


def _add_settings(lister):
    # type: (_Lister) -> None
    """Written anew, since the board's own may hold names and passwords."""
    files = ["/etc/apt/sources.list"] + expand("/etc/apt/sources.list.d", "*.list")
    files += expand("/etc/apt/sources.list.d", "*.sources")
    sources = apt_sources.public_sources(read_text(path) or "" for path in files)
    keyrings = ["/etc/apt/trusted.gpg"] + expand("/etc/apt/trusted.gpg.d", "*.gpg")
    for path in keyrings + expand("/etc/apt/trusted.gpg.d", "*.asc") + [one.keyring for one in sources]:
        lister.take(path, follow=True)
    passwd, group = selection.system_accounts(read_text("/etc/passwd") or "", read_text("/etc/group") or "")
    texts = {"/etc/apt/sources.list": apt_sources.as_list(sources), "/etc/passwd": passwd, "/etc/group": group}
    texts.update({"/var/lib/dpkg/triggers/Unincorp": "", "/etc/nsswitch.conf": "hosts: files dns\n"})
    texts[lookups.RECORD] = lookups.record_of(lister.passed_over())
    texts["/.edgebuild/cpuinfo"] = selection.steady_cpuinfo(read_text("/proc/cpuinfo") or "")
    for path in _EMPTY_FOLDERS:
        lister.add(path, [FOLDER])
    for path, text in texts.items():
        lister.add(path, [TEXT, text])
